import { heldOutDesign } from '../designs.js';
import { axesOf, byName, domainOf, type Axis, type Domain } from '../domain.js';
import { isSource, type LabelSource } from '../labels.js';
import { fitWith, type FitOptions, type Learner, type Trained, type TrainingData } from '../learner.js';
import type { Surrogate } from '../surrogate.js';
import { fitTable } from '../table-fit.js';
import { completion } from './completion.js';
import { crossApproximation } from './from-pricer.js';
import { tensorTrainKind } from './graph.js';
import { Labeller } from './labeller.js';
import { checkedOptions, settingsFor, type Found, type TensorTrainOptions } from './options.js';
import { coefficientsIn } from './train.js';

/** For a pricer with fresh noise in every call, unless `design` says otherwise. */
const NOISY_POINTS_PER_INPUT = 1000;
const REPEATED_POINTS = 8;

/**
 * A Chebyshev tensor in low-rank form, for a smooth function of up to about 25 inputs. It picks the points at which
 * to call a pricer, and fits a table, a given design or a noisy pricer by least squares.
 */
export function tensorTrain(options: TensorTrainOptions = {}): Learner {
  const checked = checkedOptions(options);
  return {
    kind: tensorTrainKind,
    async fit<Name extends string>(
      data: TrainingData<Name>,
      fitOptions: FitOptions = {},
    ): Promise<Surrogate<Name>> {
      let points = checked.maxSamples;
      if (typeof data === 'object' && data !== null && isSource(data)) {
        const axes = axesOf(data.domain as Domain);
        const settings = settingsFor(axes, checked);
        const labeller = new Labeller(axes, data as LabelSource, settings.maxSamples, fitOptions);
        const hasDesign = 'design' in data && data.design !== undefined;
        if (!hasDesign && (await repeatsItself(labeller))) {
          return fitWith(tensorTrainKind, data, fitOptions, async ({ seed }) =>
            trained(axes, await crossApproximation(labeller, settings, seed)),
          );
        }
        points = Math.min(points - labeller.used, NOISY_POINTS_PER_INPUT * axes.length);
      }
      return fitTable(tensorTrainKind, data, fitOptions, { points, density: 'edges' }, async (table) =>
        trained(table.axes, await completion(table, settingsFor(table.axes, checked), fitOptions)),
      );
    },
  };
}

/** Interpolation would chase noise. Simulation from a fixed seed is smooth, and counts as exact. */
async function repeatsItself(labeller: Labeller): Promise<boolean> {
  if (labeller.most <= 2 * REPEATED_POINTS) return true;
  const design = heldOutDesign(domainOf(labeller.axes), { count: REPEATED_POINTS });
  const columns = Object.values(design).map((column) => column.slice(-REPEATED_POINTS));
  const [first, second] = [await labeller.label(columns), await labeller.label(columns)];
  return first.every((value, row) => Math.abs(value - second[row]) <= 1e-12 * Math.abs(value));
}

function trained(axes: readonly Axis[], found: Found): Trained {
  const { method, links, samples, errorEstimate, tolerance, converged, stop } = found;
  const names = axes.map(({ name }) => name);
  const byInput = links.toSorted((a, b) => a.input - b.input);
  const missed =
    tolerance === undefined
      ? ''
      : `Its largest error is about ${errorEstimate.toPrecision(2)}, above the tolerance of ${Number(tolerance.toPrecision(3))}. `;
  return {
    tensors: Object.fromEntries(
      links.map(({ core: { left, count, right, data } }, place) => [
        `core${place}`,
        { shape: [left, count, right], data },
      ]),
    ),
    scaling: { order: links.map(({ input }) => input), warps: byInput.map(({ scale }) => scale.warp) },
    diagnostics: {
      converged,
      samples,
      errorEstimate,
      chosen: {
        method,
        order: links.map(({ input }) => names[input]),
        ranks: links.slice(1).map(({ core }) => core.left),
        degrees: byName(names, (i) => byInput[i].core.count - 1),
        warps: byName(names, (i) => byInput[i].scale.warp),
        coefficients: coefficientsIn(links.map(({ core }) => core)),
      },
      ...(!converged && { warnings: [`${missed}${stop ?? ''}`.trim()] }),
    },
  };
}
