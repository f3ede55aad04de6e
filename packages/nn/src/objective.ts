import { defineKernel, drawUniform, intParameter, isExpr, loop, randomStream } from '@kolmo/kernel';
import { reverseDerivatives, SCALAR, scatter, seedParameters, toReal, unset } from '@kolmo/kernel';
import type { Expr, Kernel, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { withNorms, type Norm } from './batch-norm.js';
import { bindParts, DEFAULT_PREFIX, parameterOf, type Bound, type Slot } from './bind.js';
import type { Training } from './layers.js';
import type { Parts } from './parts.js';
import { layoutOf, type Layout } from './weights.js';

/** One row's loss, alone or with other numbers whose means are reported beside it. */
export type RowLoss = Value | ({ readonly loss: Value } & Readonly<Record<string, Value>>);

export interface LossContext {
  /** False when the loss is only measured, as on validation rows. */
  readonly isTraining: boolean;
  /** The number of the training step, from 0, as an integer formula. */
  readonly step: Expr;
}

export interface ObjectiveOptions<P extends Parts> {
  readonly parts: P;
  /** Builds one row's loss from the parts and any columns, parameters and random streams. Its mean is minimised. */
  readonly loss: (parts: Bound<P>, context: LossContext) => RowLoss;
  /** As for `gradient`: a loop whose tapes would hold more values a row recomputes some. */
  readonly tapeLimit?: number;
}

/** A loss with its kernels. Keep it to train again without compiling again. */
export interface Objective<P extends Parts = Parts> extends Layout {
  readonly parts: P;
  /** Sums `loss`, the other reported numbers, and the gradient under each trained tensor's parameter name. */
  readonly stepKernel: Kernel;
  /** Sums the loss and the other reported numbers, with dropout off. */
  readonly lossKernel: Kernel;
  /** The names of the other reported numbers. */
  readonly metrics: readonly string[];
  /** The passes that each batch normalisation needs before a step. */
  readonly norms: readonly Norm[];
}

const STEP = `${DEFAULT_PREFIX}.step`;
export const MAX_STEPS = 2 ** 29;
/** The draws of `measure` and of validation. */
export const VALIDATION_STEP = -1;

export const isTrained = ({ role, rate }: Slot): boolean => role !== 'statistic' && rate > 0;

/**
 * Each step has a seed of its own, so every random stream in a loss is fresh. No user's seed has so large an upper
 * word: a later simulation never meets the training paths.
 */
export function stepParameters(seed: number, step: number): Record<string, number> {
  const words = seedParameters(seed);
  return {
    'seed.low': words['seed.low'] ^ Math.imul(words['seed.high'], 0x9e3779b1),
    'seed.high': MAX_STEPS + step,
    [STEP]: Math.max(step, 0),
  };
}

function startTraining(): Required<Training> {
  let calls = 0;
  return {
    norms: [],
    uniforms: (length, step) =>
      loop({
        count: length,
        // Negative streams, which a loss of its own has no reason to use.
        state: { stream: randomStream({ stream: -++calls, substream: step }), values: unset(length) },
        step(state, k) {
          const [value, stream] = drawUniform(state.stream);
          return { stream, values: scatter(state.values, k, value) };
        },
      }).values,
  };
}

function reported(result: RowLoss): Record<string, Expr> & { loss: Expr } {
  const named = typeof result === 'number' || isExpr(result) ? { loss: result } : result;
  if (named?.loss === undefined) refuse('loss', 'must return a formula, or an object with one named loss');
  const entries = Object.entries<Value>(named).map(([name, value]) => {
    const { length } = toReal(value);
    if (length !== SCALAR) refuse(name, `must be one number for a row, got a vector of ${length}; sum it`);
    return [name, toReal(value)];
  });
  return Object.fromEntries(entries) as { loss: Expr };
}

function stepKernelOf<P extends Parts>({
  parts,
  loss,
  tapeLimit,
}: ObjectiveOptions<P>): Pick<Objective, 'stepKernel' | 'metrics' | 'norms'> {
  const training = startTraining();
  const { bound, slots } = bindParts(parts, DEFAULT_PREFIX, training);
  const sums = reported(loss(bound, { isTraining: true, step: intParameter(STEP) }));
  const metrics = Object.keys(sums).filter((name) => name !== 'loss');
  const trained = slots.filter(isTrained).map((slot) => parameterOf(slot));
  if (trained.length === 0) refuse('parts', 'has nothing to train');

  const { minimised, norms } = withNorms(sums.loss, training.norms);
  const unweighted = Object.fromEntries(Object.keys(sums).map((name) => [name, 0]));
  const { value, gradient } = reverseDerivatives(
    [sums, minimised] as const,
    [unweighted, 1] as never,
    trained,
    { tapeLimit },
  );
  const slopes = Object.fromEntries(trained.map(({ name }, k) => [name!, gradient[k]]));
  return {
    stepKernel: defineKernel({ sums: { ...(value[0] as Record<string, Expr>), ...slopes } }),
    metrics,
    norms,
  };
}

export function defineObjective<P extends Parts>(options: ObjectiveOptions<P>): Objective<P> {
  const { parts, loss } = options;
  const { bound } = bindParts(parts, DEFAULT_PREFIX);
  const lossKernel = defineKernel({
    sums: reported(loss(bound, { isTraining: false, step: intParameter(STEP) })),
  });
  return { parts, ...layoutOf(parts), ...stepKernelOf(options), lossKernel };
}
