import type { PredictResult } from '../predict.js';
import { count, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

/** The first `most` rows. */
export function predictionGrid(result: PredictResult, most = Infinity): Grid {
  const { values, outputs = { Value: values }, failures, inputs, lines, validation } = result;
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
  const title = rows.length < lines.length ? `The first ${count(rows.length)} predictions` : 'Predictions';
  return grid({ title, header, textColumns: [header.length - 1], rows });
}

export function predictionOverview({
  values,
  failures,
  domain,
  validation,
  notes,
  product,
}: PredictResult): Section[] {
  const facts: Facts['facts'] = [
    ...Object.entries(domain).map(([name, [lowest, highest]]) => [name, `${lowest} to ${highest}`] as const),
    validation
      ? [
          'Largest error',
          significant(validation.maxError, 3),
          `on ${count(validation.points)} held-out points`,
        ]
      : ['Largest error', 'not measured'],
    ['Rows priced', count(values.length - failures.length), `of ${count(values.length)}`],
  ];
  const refused = `No value for ${count(failures.length)} of ${count(values.length)} rows.`;
  const first = failures.slice(0, 1).map(({ line, reason }) => `${refused} Line ${line}: ${reason}`);
  return [
    ...notesSection(notes),
    { title: product ? `Surrogate: ${describeProduct(product)}` : 'Surrogate', facts },
    ...warningSection(first),
  ];
}

/** Rows that went into a table are not listed again. */
export const describePrediction = (result: PredictResult): Section[] => [
  ...(result.table ? [] : [predictionGrid(result)]),
  ...predictionOverview(result),
];
