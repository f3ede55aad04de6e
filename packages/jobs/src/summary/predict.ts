import type { PredictionSummary } from '../predict.js';
import { count, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

/** The first `most` rows. */
export function predictionGrid({ tally, validation }: PredictionSummary, most = Infinity): Grid {
  const { values, outputs = { Value: values }, failures, inputs, lines } = tally.first;
  const errorOf = (name: string): number | undefined =>
    (validation && 'byOutput' in validation ? validation.byOutput[name] : validation)?.rmse;
  const reasons = new Map(failures.map(({ row, reason }) => [row, reason]));
  const columns = Object.values(inputs);
  const rows = lines
    .slice(0, most)
    .map((line, row) => [
      String(line),
      ...columns.map((column) => (Number.isNaN(column[row]) ? '' : String(column[row]))),
      ...Object.entries(outputs).map(([name, column]) =>
        reasons.has(row) ? '' : toError(column[row], errorOf(name)),
      ),
      reasons.get(row) ?? '',
    ]);
  const header = ['Line', ...Object.keys(inputs), ...Object.keys(outputs), 'Reason'];
  const title = rows.length < tally.rows ? `The first ${count(rows.length)} predictions` : 'Predictions';
  return grid({ title, header, textColumns: [header.length - 1], rows });
}

export function predictionOverview({
  tally: { rows, failed, firstFailure },
  domain,
  validation,
  notes,
  product,
}: PredictionSummary): Section[] {
  const facts: Facts['facts'] = [
    ...Object.entries(domain).map(([name, [lowest, highest]]) => [name, `${lowest} to ${highest}`] as const),
    validation
      ? [
          'Largest error',
          significant(validation.maxError, 3),
          `on ${count(validation.points)} held-out points`,
        ]
      : ['Largest error', 'not measured'],
    ['Rows priced', count(rows - failed), `of ${count(rows)}`],
  ];
  const refused = `No value for ${count(failed)} of ${count(rows)} rows.`;
  const first = firstFailure ? [`${refused} Line ${firstFailure.line}: ${firstFailure.reason}`] : [];
  return [
    ...notesSection(notes),
    { title: product ? `Surrogate: ${describeProduct(product)}` : 'Surrogate', facts },
    ...warningSection(first),
  ];
}

/** Rows that went into a table are not listed again. */
export const describePrediction = (result: PredictionSummary): Section[] => [
  ...(result.tally.first.table ? [] : [predictionGrid(result)]),
  ...predictionOverview(result),
];
