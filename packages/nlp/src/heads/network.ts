// An encoder's vectors, pooled, pass through one shared layer, and each task reads that with a layer of its own.
import {
  add,
  column,
  dot,
  exp,
  type Expr,
  largest,
  log,
  mul,
  slice,
  stopGradient,
  sub,
  sum,
  toInt,
} from '@kolmo/kernel';
import {
  attention,
  type Bound,
  type BoundLstm,
  type BoundNetwork,
  dense,
  dropout,
  lstm,
  network,
} from '@kolmo/nn';
import type { Parts, Sequence } from '@kolmo/nn';
import type { Encoder } from '../encoders/encoder.js';

export const POOLINGS = ['mean', 'attention', 'lstm'] as const;

export interface Shape {
  readonly pooling: (typeof POOLINGS)[number];
  readonly dimensions: number;
  /** The most that are read of a text; 1 under `mean`. */
  readonly tokens: number;
  readonly units: number;
  /** The number of labels of each task. */
  readonly classes: readonly number[];
}

export const MOST_TOKENS = 512;
const DROPOUT = 0.2;

export function partsOf({ pooling, dimensions, units, classes }: Shape): Parts {
  const pools: Record<Shape['pooling'], Parts> = {
    mean: {},
    attention: {
      token: network({ inputs: dimensions, layers: [dense(units, 'relu')] }),
      pool: attention({ inputs: units, units: Math.ceil(units / 2) }),
    },
    lstm: { pool: lstm({ inputs: dimensions, units }) },
  };
  const inputs = pooling === 'mean' ? dimensions : units;
  const heads = classes.map((count, task) => [
    `task${task}`,
    network({ inputs: units, layers: [dense(count)] }),
  ]);
  return {
    ...pools[pooling],
    shared: network({ inputs, layers: [dense(units, 'relu'), dropout(DROPOUT)] }),
    ...Object.fromEntries(heads),
  };
}

function pooled(parts: Bound<Parts>, { pooling, dimensions, tokens }: Shape): Expr {
  const vectors = column('vectors', tokens * dimensions);
  if (pooling === 'mean') return vectors;
  const at = (index: Expr): Expr => slice(vectors, mul(toInt(index), dimensions), dimensions);
  const sequence = { count: tokens, length: column('length'), at };
  if (pooling === 'lstm') return (parts.pool as BoundLstm).over(sequence).hidden;
  const attend = parts.pool as (sequence: Sequence) => Expr;
  return attend({ ...sequence, at: (index) => (parts.token as BoundNetwork)(at(index), index) });
}

/** Of each task, before calibration. */
export function scoreFormulas(parts: Bound<Parts>, shape: Shape): Expr[] {
  const shared = (parts.shared as BoundNetwork)(pooled(parts, shape));
  return shape.classes.map((_, task) => (parts[`task${task}`] as BoundNetwork)(shared));
}

/** The tasks' cross-entropies. Targets of 0 leave a row out of a task. */
export function lossFormula(parts: Bound<Parts>, shape: Shape): Expr {
  const losses = scoreFormulas(parts, shape).map((scores, task) => {
    const shifted = sub(scores, stopGradient(largest(scores)));
    return dot(column(`targets${task}`, shape.classes[task]), sub(log(sum(exp(shifted))), shifted));
  });
  return losses.reduce((total, loss) => add(total, loss));
}

export async function vectorsOf(
  encoder: Encoder,
  { pooling, dimensions, tokens }: Shape,
  text: string,
): Promise<Float32Array> {
  return pooling === 'mean'
    ? encoder.embed([text])
    : (await encoder.embedTokens(text)).slice(0, tokens * dimensions);
}

/** Padded with zeros, and multiplied by `gain`. */
export function columnsOf(
  texts: readonly Float32Array[],
  { pooling, dimensions, tokens }: Shape,
  gain: number,
): Record<string, Float64Array> {
  const width = tokens * dimensions;
  const vectors = new Float64Array(texts.length * width);
  for (const [row, own] of texts.entries())
    for (let i = 0; i < own.length; i++) vectors[row * width + i] = gain * own[i];
  return pooling === 'mean'
    ? { vectors }
    : { vectors, length: Float64Array.from(texts, (own) => own.length / dimensions) };
}
