// A row cannot see the others in its batch, so a step first finds what it needs of them in passes of its own.
// With y standardised and g = dLoss/dy, batch normalisation sends back g - E[g] - y E[g y] (Ioffe and Szegedy, 2015).
// Adding -E[g] y - E[g y] y² / 2 to the loss, with the two means held fixed, sends back the same.
import { add, defineKernel, div, gradient, mul, parameter, square, sub, sum } from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import type { BoundLayer } from './layers.js';
import { filled, type Declare } from './tensor.js';

export const NORM_EPSILON = 1e-6;
/** The share of each batch in the running statistics. */
const RUNNING_SHARE = 0.1;
/** Parameters that a step has besides the weights: the batch's mean and deviation, E[g] and E[g y]. */
const OF_BATCH = ['batchMean', 'batchDeviation', 'slope', 'stretch'] as const;

type Arrays = Readonly<Record<string, Float64Array>>;

/** One application of the layer in a loss. */
export interface NormUse {
  /** What the names of its parameters start with. */
  readonly scope: string;
  /** Its input less the running mean, whose moments keep their digits in float32. */
  readonly centred: Expr;
  /** The term to add to the loss. */
  readonly correction: Expr;
}

/** The passes of one layer. */
export interface Norm {
  readonly scope: string;
  readonly forward: Kernel<never, 'first' | 'second'>;
  readonly backward: Kernel<never, 'scale' | 'shift'>;
}

export function batchNormLayer(width: number, declare: Declare): BoundLayer {
  const [scale, shift] = [declare(filled('scale', width, 1))(), declare(filled('shift', width, 0))()];
  const centre = declare({ ...filled('mean', width, 0), role: 'statistic' })();
  const deviation = declare({ ...filled('deviation', width, 1), role: 'statistic' })();
  return {
    width,
    apply(x, _, training) {
      if (!training?.norms) return add(mul(sub(x, centre), div(scale, deviation)), shift);
      const scope = centre.name!.slice(0, -'mean'.length);
      const [mean, spread, slope, stretch] = OF_BATCH.map((name) => parameter(scope + name, width));
      const y = mul(sub(x, mean), div(1, spread));
      const correction = sum(sub(mul(-0.5, stretch, square(y)), mul(slope, y)));
      training.norms.push({ scope, centred: sub(x, centre), correction });
      return add(mul(y, scale), shift);
    },
  };
}

/** The loss to differentiate, and each layer's passes. A layer that is applied several times pools its inputs. */
export function withNorms(loss: Expr, uses: readonly NormUse[]): { minimised: Expr; norms: Norm[] } {
  const scopes = [...new Set(uses.map(({ scope }) => scope))];
  const average = (scope: string, of: (use: NormUse) => Expr): Expr => {
    const terms = uses.filter((use) => use.scope === scope).map(of);
    return div(
      terms.reduce((a, b) => add(a, b)),
      terms.length,
    );
  };
  const minimised = scopes.reduce(
    (total, scope) =>
      add(
        total,
        average(scope, (use) => use.correction),
      ),
    loss,
  );
  const forwardOf = (scope: string): Norm['forward'] => {
    const [first, second] = [
      average(scope, (use) => use.centred),
      average(scope, (use) => square(use.centred)),
    ];
    try {
      return defineKernel({ sums: { first, second } });
    } catch (cause) {
      const message = 'batchNorm cannot be trained inside a loop; use layerNorm there.';
      throw new InputError(message, { field: 'loss' }, { cause });
    }
  };
  const norms = scopes.map(forwardOf).map((forward, k) => {
    const scope = scopes[k];
    const { length } = uses.find((use) => use.scope === scope)!.centred;
    const by = { scale: parameter(`${scope}scale`, length), shift: parameter(`${scope}shift`, length) };
    return { scope, forward, backward: defineKernel({ sums: gradient(minimised, by).gradient }) };
  });
  return { minimised, norms };
}

/**
 * The parameters of one batch: the layers' statistics from first to last, then their gradients' means from last to
 * first. It also moves the running statistics among `tensors`, which the first batch sets outright.
 */
export async function batchStatistics(
  norms: readonly Norm[],
  tensors: Arrays,
  { rows, isFirst }: { rows: number; isFirst: boolean },
  sumsOf: (kernel: Kernel, parameters: Arrays) => Promise<Arrays>,
): Promise<Arrays> {
  const found: Record<string, Float64Array> = {};
  for (const { scope, forward } of norms) {
    const [centre, deviation] = [tensors[`${scope}mean`], tensors[`${scope}deviation`]];
    for (const name of OF_BATCH) found[scope + name] = new Float64Array(centre.length);
    const [mean, spread] = OF_BATCH.map((name) => found[scope + name]);
    // The first batch is measured twice, the second time from its own mean.
    for (const share of isFirst ? [1, 1] : [RUNNING_SHARE]) {
      const { first, second } = await sumsOf(forward, found);
      for (let i = 0; i < centre.length; i++) {
        const offset = first[i] / rows;
        const variance = Math.max(second[i] / rows - offset ** 2, 0) + NORM_EPSILON;
        [mean[i], spread[i]] = [centre[i] + offset, Math.sqrt(variance)];
        centre[i] += share * offset;
        deviation[i] = Math.sqrt((1 - share) * deviation[i] ** 2 + share * variance);
      }
    }
  }
  for (const { scope, backward } of norms.toReversed()) {
    const sums = await sumsOf(backward, found);
    tensors[`${scope}scale`].forEach((scale, i) => {
      found[`${scope}slope`][i] = (scale * sums.shift[i]) / rows;
      found[`${scope}stretch`][i] = (scale * sums.scale[i]) / rows;
    });
  }
  return found;
}
