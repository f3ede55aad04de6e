import type { CompareResult } from '../compare.js';
import { describeComparison } from '../summary/compare.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import { baseName, figure, page, sections } from './page.js';

export async function comparisonReport(result: CompareResult, jobName: string): Promise<string> {
  const values = result.learners.flatMap(
    ({ learner, price, standardError = 0, lower = price, upper = price }) =>
      price === undefined
        ? []
        : { learner, price, lower, upper, low: price - 2 * standardError, high: price + 2 * standardError },
  );
  const across = (field: string, end: string): object => ({
    x: quantity(field, 'Value', { scale: { zero: false, padding: 12 } }),
    x2: { field: end },
  });
  const drawing = await chart({
    width: WIDTH.full - 120,
    height: 34 * values.length,
    data: { values },
    encoding: { y: { field: 'learner', type: 'nominal', title: null, sort: null } },
    layer: [
      {
        mark: { type: 'bar', color: COLOURS.blue, opacity: 0.35, height: 16 },
        encoding: across('lower', 'upper'),
      },
      { mark: { type: 'rule', color: COLOURS.ink }, encoding: across('low', 'high') },
      {
        mark: { type: 'circle', size: 60, opacity: 1, color: COLOURS.orange },
        encoding: { x: quantity('price', 'Value') },
      },
    ],
  });
  const caption =
    'Each bar runs from the lower bound to the upper. The point is what the policy earns, with two standard errors.';
  return page('Learners compared', `From ${baseName(jobName)}`, [
    sections(...describeComparison(result)),
    figure('The bounds of each learner', caption, drawing),
  ]);
}
