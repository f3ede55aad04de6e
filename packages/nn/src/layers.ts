// Each layer declares its tensors and gives its formula, so that the two cannot disagree.
import { add, div, ge, matVec, mean, mul, select, sqrt, square, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { ACTIVATIONS, RECTIFIERS, type Activation } from './activations.js';
import { batchNormLayer, NORM_EPSILON, type NormUse } from './batch-norm.js';
import type { Dense, Layer } from './parts.js';
import { filled, matrix, MAX_UNITS, within, type Declare, type TensorSpec } from './tensor.js';

/** What layers need from a training step. Outside training there is none. */
export interface Training {
  /** Fresh uniform numbers for each row, step of the loop and training step. */
  uniforms(length: number, step: Value | undefined): Expr;
  /** Absent for a frozen part, which normalises by its running statistics. */
  readonly norms?: NormUse[];
}

export interface BoundLayer {
  readonly width: number;
  apply(x: Expr, step: Value | undefined, training: Training | undefined): Expr;
}

type Binder<L> = (layer: L, width: number, declare: Declare) => BoundLayer;

const activationOf = (name: Activation): ((x: Expr) => Expr) =>
  ACTIVATIONS[oneOf('activation', name, Object.keys(ACTIVATIONS) as Activation[])];

function denseWeights(
  { units, activation = 'identity', gain = 1, nonNegative }: Dense,
  width: number,
): TensorSpec {
  if (!Number.isFinite(gain)) refuse('gain', `must be a finite number, got ${quote(gain)}`);
  const limit = Math.sqrt(6 / (RECTIFIERS.includes(activation) ? width : width + units));
  const free = matrix('weights', units, width, gain * limit);
  if (!nonNegative) return free;
  const listed = nonNegative === true ? undefined : new Set(nonNegative);
  listed?.forEach((input) => wholeNumber('nonNegative', input, 0, width - 1));
  const isHeld = (position: number): boolean => listed?.has(position % width) ?? true;
  // Weights of one sign add up rather than cancel, so they start smaller.
  const shrink = 1 / Math.sqrt(listed?.size ?? width);
  return {
    ...free,
    start: (uniform, k) => (isHeld(k) ? shrink * Math.abs(free.start(uniform, k)) : free.start(uniform, k)),
    lower: (k) => (isHeld(k) ? 0 : -Infinity),
  };
}

const BINDERS: { readonly [Type in Layer['type']]: Binder<Extract<Layer, { type: Type }>> } = {
  dense(layer, width, declare) {
    checkSettings('dense', layer, ['type', 'units', 'activation', 'bias', 'gain', 'nonNegative']);
    const units = wholeNumber('units', layer.units, 1, MAX_UNITS);
    const activation = activationOf(layer.activation ?? 'identity');
    const weights = declare(denseWeights(layer, width));
    const bias = layer.bias === false ? undefined : declare(filled('bias', units, 0));
    return {
      width: units,
      apply(x, step) {
        const product = matVec(weights(step), x);
        return activation(bias ? add(product, bias(step)) : product);
      },
    };
  },
  activation: (layer, width) => ({ width, apply: activationOf(layer.activation) }),
  residual(layer, width, declare) {
    const inner = bindLayers(layer.layers, width, declare);
    if (inner.width !== width)
      refuse('residual', `must end in its input's ${width} units, got ${inner.width}`);
    return { width, apply: (x, step, training) => add(x, inner.apply(x, step, training)) };
  },
  'layer-norm'(_, width, declare) {
    const [scale, shift] = [declare(filled('scale', width, 1)), declare(filled('shift', width, 0))];
    return {
      width,
      apply(x, step) {
        const centred = sub(x, mean(x));
        const factor = div(1, sqrt(add(mean(square(centred)), NORM_EPSILON)));
        return add(mul(centred, factor, scale(step)), shift(step));
      },
    };
  },
  'batch-norm': (_, width, declare) => batchNormLayer(width, declare),
  dropout({ share }, width) {
    if (!(share >= 0 && share < 1))
      refuse('dropout', `takes a share of at least 0 and below 1, got ${quote(share)}`);
    return {
      width,
      apply: (x, step, training) =>
        training && share > 0
          ? mul(x, select(ge(training.uniforms(width, step), share), 1 / (1 - share), 0))
          : x,
    };
  },
};

export function bindLayers(layers: readonly Layer[], inputs: number, declare: Declare): BoundLayer {
  if (!Array.isArray(layers)) refuse('layers', `must be a list, got ${quote(layers)}`);
  let width = inputs;
  const bound = layers.map((layer: Layer, k) => {
    const type = oneOf('layer type', layer?.type, Object.keys(BINDERS) as Layer['type'][]);
    const next = (BINDERS[type] as Binder<Layer>)(layer, width, within(declare, k));
    width = next.width;
    return next;
  });
  return {
    width,
    apply: (x, step, training) => bound.reduce((h, layer) => layer.apply(h, step, training), x),
  };
}
