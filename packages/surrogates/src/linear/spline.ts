import { InputError } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { isSource } from '../labels.js';
import type { Learner } from '../learner.js';
import { fitTable } from '../table-fit.js';
import { weighted } from '../weights.js';
import { splineKind } from './graphs.js';
import { falling, Regression } from './regression.js';
import { splineFamily } from './spline-family.js';

export interface SplineOptions {
  /** Equal segments along each input. Default 40, 13 or 5, for one, two or three inputs. */
  readonly segments?: number;
  /** On the squared second differences of the coefficients, against the mean squared error. By default cross-validated. */
  readonly penalty?: number;
}

const SEGMENTS = [40, 13, 5];
const MOST_COEFFICIENTS = 3000;

/** A cubic smoothing spline in one to three inputs, in the penalised B-spline form of Eilers and Marx (1996). */
export function spline(settings: SplineOptions = {}): Learner {
  checkSettings('spline', settings, ['segments', 'penalty']);
  const { segments, penalty } = settings;
  if (segments !== undefined) wholeNumber('segments', segments, 1, MOST_COEFFICIENTS - 3);
  const path = penalty === undefined ? falling(100, 25, 2) : [positiveNumber('penalty', penalty)];

  const countFor = (inputs: number): number => {
    if (inputs < 1 || inputs > SEGMENTS.length) {
      throw new InputError(
        `A spline takes 1 to 3 inputs that vary, got ${inputs}. Use others, or another learner.`,
        {
          field: 'inputs',
        },
      );
    }
    const count = 3 + (segments ?? SEGMENTS[inputs - 1]);
    if (count ** inputs <= MOST_COEFFICIENTS) return count;
    throw new InputError(
      `${segments} segments on ${inputs} inputs make more than ${MOST_COEFFICIENTS} coefficients. Use fewer.`,
      { field: 'segments' },
    );
  };

  return {
    kind: splineKind,
    async fit(data, options = {}) {
      // Before any label is spent.
      if (data?.domain && isSource(data)) countFor(Object.keys(data.domain).length);
      return fitTable(
        splineKind,
        data,
        options,
        { points: 2048 },
        weighted(splineKind, async (training) => {
          const varies = training.columns.map((column) => column.some((x) => x !== column[0]));
          const inputs = varies.filter(Boolean).length;
          const count = countFor(inputs);
          const counts = varies.map((isVarying) => (isVarying ? count : 1));
          const samples = training.values.length;
          if (samples < 2 ** inputs) {
            throw new InputError(`This spline needs at least ${2 ** inputs} training rows, got ${samples}.`, {
              field: 'inputs',
            });
          }
          const best = await new Regression(training, options).choose(
            splineFamily(training.axes, counts),
            () => path,
          );
          const { coefficients, intercept } = await best.fit();
          const crossValidatedRmse = Number.isNaN(best.error) ? undefined : best.error;
          return {
            // B-splines sum to one, so they can carry the constant.
            tensors: {
              coefficients: { shape: counts, data: coefficients.map((value) => value + intercept) },
            },
            diagnostics: {
              converged: true,
              samples,
              chosen: { segments: count - 3, penalty: best.penalty, crossValidatedRmse },
            },
          };
        }),
      );
    },
  };
}
