// Any learner of @kolmo/surrogates, on a table of averaged labels.
import { decodeModel } from '@kolmo/io/model-file';
import { column, defineKernel, run } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { columnOf } from '@kolmo/math';
import { designPoints, type Learner, type Surrogate } from '@kolmo/surrogates';
import type { Box } from '../box.js';
import { powerOfTwo } from '../sampling.js';
import type { Approximation } from '../solution.js';
import { refuseNotFinite } from '../task.js';
import { labelAt, type Labeller } from './labels.js';
import type { Trial } from './trial.js';

export const REGRESSION_KIND = 'pde-regression';
/** Operations to spend on labels by default. */
const BUDGET = 4e10;
export const MOST_VALUES = 1e8;
/** Float32 adds this many labels without a loss that matters. */
const MOST_DRAWS = 2 ** 14;

type Columns = Record<string, Float64Array>;

const columnsOf = ({ names, size }: Box, rows: Float64Array): Columns =>
  Object.fromEntries(names.map((name, i) => [name, columnOf(rows, size, i)]));

export function fromSurrogate(box: Box, surrogate: Surrogate): Approximation {
  const { tensors, ...scaling } = decodeModel(surrogate.toBytes(), 'The surrogate');
  return {
    saved: { kind: REGRESSION_KIND, scaling, tensors },
    values(units) {
      const { values, failures } = surrogate.predictBatch(columnsOf(box, units));
      return failures.length > 0 ? refuse('The learner', `gives no value. ${failures[0].reason}`) : values;
    },
    gradient(unit) {
      const slopes = surrogate.gradient(Object.fromEntries(box.names.map((name, i) => [name, unit[i]])));
      return box.names.map((name) => slopes[name]);
    },
  };
}

export async function regress(
  labeller: Labeller,
  learner: Learner,
  { points = 2048, paths }: { readonly points?: number | undefined; readonly paths?: number | undefined },
  trial: Trial,
): Promise<Approximation> {
  const { level, spread, seed, equation, options } = labeller;
  const { box } = equation;
  if (points * box.size > MOST_VALUES)
    refuse('method.points', `times the ${box.size} inputs must be at most ${MOST_VALUES}, got ${points}`);
  const domain = Object.fromEntries(box.names.map((name) => [name, [-1, 1] as const]));
  const inputs = learner.design?.(domain) ?? (await designPoints(domain, { count: points, seed }));
  const columns = box.names.map((name) => inputs[name]);
  const rows = columns[0].length;
  const unit = new Float64Array(rows * box.size).map(
    (_, at) => columns[at % box.size][Math.floor(at / box.size)],
  );

  const draws = paths
    ? Math.ceil(paths / labeller.paths)
    : powerOfTwo(BUDGET / labeller.work / rows, 1, MOST_DRAWS);
  const derivatives = labeller.derivatives && learner.usesGradients === true;
  const kernel = defineKernel({
    outputs: labelAt({ ...labeller, derivatives }, column('unit', box.size), draws),
  });
  const call = { rows, columns: { unit }, parameters: labeller.parameters };
  const { value, slopes } = (
    await run(kernel, call, draws > MOST_DRAWS ? { ...options, precision: 'float64' } : options)
  ).outputs;
  if (!value.every(Number.isFinite)) refuseNotFinite('payoffs');
  trial.advance(rows * draws * labeller.paths, 0.5);

  const labels = {
    values: value.map((label) => level + spread * label),
    ...(derivatives && {
      gradients: columnsOf(
        box,
        slopes.map((slope) => spread * slope),
      ),
    }),
  };
  const { device, threads, executor, signal } = options;
  const data = learner.design ? { domain, ...labels } : { domain, inputs, ...labels };
  return fromSurrogate(
    box,
    await learner.fit(data, { seed, heldOutShare: 0, device, threads, executor, signal }),
  );
}
