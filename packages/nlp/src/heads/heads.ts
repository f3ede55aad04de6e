import { writeFileAtomic } from '@kolmo/io/files';
import { defineKernel, type DeviceOptions, runSync } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import { bind, type Model, modelFromBytes, modelToBytes, parametersOf } from '@kolmo/nn';
import { readAsset } from '#assets';
import { calibrated } from '../calibrate.js';
import type { Encoder } from '../encoders/encoder.js';
import type { Evaluation } from '../evaluate.js';
import { type Classifier, type Scores, scoresFrom } from '../scores.js';
import { checkTexts } from '../tokens.js';
import {
  columnsOf,
  MOST_TOKENS,
  partsOf,
  POOLINGS,
  scoreFormulas,
  type Shape,
  vectorsOf,
} from './network.js';

export interface TaskHead extends Classifier {
  /** On the fifth of the texts that was held out. Those also chose when to stop and the calibration. */
  readonly validation: Evaluation;
  scoreBatch(texts: readonly string[]): Promise<Scores>;
}

export interface Heads {
  readonly tasks: Readonly<Record<string, TaskHead>>;
  /** By task, from one pass of the encoder. */
  scoreBatch(texts: readonly string[]): Promise<Record<string, Scores>>;
  /** Without the encoder. */
  toBytes(): Uint8Array<ArrayBuffer>;
  save(path: string): Promise<void>;
}

export interface TaskDetails {
  readonly name: string;
  readonly labels: readonly string[];
  readonly scale: number;
  readonly shifts: readonly number[];
  readonly validation: Evaluation;
}

export interface HeadsDetails {
  readonly textHeads: typeof HEADS_VERSION;
  readonly shape: Shape;
  /** Brings the encoder's numbers to about unit size. */
  readonly gain: number;
  /** What the encoder makes of a fixed sentence, by which it is known again. */
  readonly fingerprint: readonly number[];
  readonly tasks: readonly TaskDetails[];
}

export const HEADS_VERSION = 1;
export const ROWS_AT_ONCE = 256;
/** A cosine that a quantised copy of an encoder passes. */
const SAME_ENCODER = 0.95;

export const fingerprintOf = async (encoder: Encoder): Promise<number[]> =>
  Array.from(await encoder.embed(['The bank raised its dividend after a quiet year.']));

/** Gives each task's uncalibrated scores for some texts' vectors. */
export function scorerOf(
  model: Model,
  shape: Shape,
  gain: number,
  options: DeviceOptions,
): (texts: readonly Float32Array[]) => Float64Array[] {
  const formulas = scoreFormulas(bind(model.parts), shape);
  const kernel = defineKernel({
    outputs: Object.fromEntries(formulas.map((scores, task) => [`task${task}`, scores])),
  });
  const parameters = parametersOf(model);
  return (texts) => {
    const scores = shape.classes.map((classes) => new Float64Array(texts.length * classes));
    for (let start = 0; start < texts.length; start += ROWS_AT_ONCE) {
      const part = texts.slice(start, start + ROWS_AT_ONCE);
      const { outputs } = runSync(
        kernel,
        { rows: part.length, columns: columnsOf(part, shape, gain), parameters },
        options,
      );
      for (const [task, own] of scores.entries())
        own.set(outputs[`task${task}`], start * shape.classes[task]);
    }
    return scores;
  };
}

export function headsOf(
  encoder: Encoder,
  model: Model,
  details: HeadsDetails,
  options: DeviceOptions,
): Heads {
  const { shape, gain, tasks } = details;
  const scoresOf = scorerOf(model, shape, gain, options);
  async function scoreBatch(texts: readonly string[]): Promise<Record<string, Scores>> {
    checkTexts(texts);
    const scores = shape.classes.map((classes) => new Float64Array(texts.length * classes));
    for (let start = 0; start < texts.length; start += ROWS_AT_ONCE) {
      const vectors: Float32Array[] = [];
      for (const text of texts.slice(start, start + ROWS_AT_ONCE))
        vectors.push(await vectorsOf(encoder, shape, text));
      for (const [task, own] of scoresOf(vectors).entries())
        scores[task].set(own, start * shape.classes[task]);
    }
    return Object.fromEntries(
      tasks.map(({ name, labels, scale, shifts }, task) => [
        name,
        scoresFrom(labels, calibrated({ scale, shifts }, scores[task])),
      ]),
    );
  }
  const headOf = ({ name, labels, validation }: TaskDetails): TaskHead => ({
    labels,
    validation,
    scoreBatch: async (texts) => (await scoreBatch(texts))[name],
  });
  return {
    tasks: Object.fromEntries(tasks.map((task) => [task.name, headOf(task)])),
    scoreBatch,
    toBytes: () => modelToBytes(model, details),
    save: (path) => writeFileAtomic(path, modelToBytes(model, details)),
  };
}

const isListOf = (list: unknown, length: number, holds: (item: unknown) => boolean): boolean =>
  Array.isArray(list) && list.length === length && list.every(holds);

function isSound({ shape, gain, fingerprint, tasks }: HeadsDetails, { parts }: Model): boolean {
  if (!POOLINGS.includes(shape?.pooling) || !Array.isArray(tasks) || tasks.length === 0) return false;
  const { pooling, tokens, dimensions, classes } = shape;
  const fits = (task: TaskDetails, k: number): boolean =>
    typeof task?.name === 'string' &&
    Number.isFinite(task.scale) &&
    isListOf(task.labels, classes[k], (label) => typeof label === 'string') &&
    isListOf(task.shifts, classes[k], Number.isFinite);
  return (
    Number.isInteger(tokens) &&
    tokens >= 1 &&
    tokens <= (pooling === 'mean' ? 1 : MOST_TOKENS) &&
    Number.isFinite(gain) &&
    isListOf(fingerprint, dimensions, Number.isFinite) &&
    isListOf(classes, tasks.length, Number.isInteger) &&
    tasks.every(fits) &&
    JSON.stringify(partsOf(shape)) === JSON.stringify(parts)
  );
}

/** From bytes, a path or an address. It refuses an encoder other than the one that the heads were trained on. */
export async function loadHeads(
  source: string | Uint8Array | ArrayBuffer,
  encoder: Encoder,
  options: DeviceOptions = {},
): Promise<Heads> {
  const name = typeof source === 'string' ? source : 'The model file';
  const model = modelFromBytes(typeof source === 'string' ? await readAsset(source) : source, name);
  const details = model.details as HeadsDetails | undefined;
  if (details?.textHeads !== HEADS_VERSION)
    throw new InputError(`${name} holds no text heads that this release reads.`);
  if (!isSound(details, model))
    throw new InputError(`${name} is corrupt: its tasks do not match its network.`);
  const found = await fingerprintOf(encoder);
  const cosine = found.reduce((sum, value, k) => sum + value * details.fingerprint[k], 0);
  if (found.length !== details.fingerprint.length || !(cosine > SAME_ENCODER)) {
    throw new InputError(`${name} was trained on another encoder.`, { field: 'encoder' });
  }
  return headsOf(encoder, model, details, options);
}
