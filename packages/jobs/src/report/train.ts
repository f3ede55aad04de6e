import { count } from '../summary/format.js';
import { describeTraining } from '../summary/train.js';
import type { TrainResult } from '../train/train.js';
import { chart, COLOURS, quantity, thinned, WIDTH } from './chart.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 1000;
const MOST_INPUTS = 11;

export async function trainingReport(result: TrainResult, tableName: string): Promise<string> {
  const { surrogate, heldOut, target } = result;
  const parts = sections(...describeTraining(result));
  if (heldOut) {
    const { inputs, values } = heldOut;
    const rows = thinned([...values.keys()], MOST_ROWS);
    const errors = rows.map(
      (row) => surrogate.predict(surrogate.inputs.map((name) => inputs[name][row])) - values[row],
    );
    const drawing = await chart({
      columns: 3,
      concat: [[target, values] as const, ...Object.entries(inputs).slice(0, MOST_INPUTS)].map(
        ([name, column]) => ({
          width: WIDTH.full / 3 - 10,
          height: 220,
          data: { values: rows.map((row, k) => ({ against: column[row], error: errors[k] })) },
          mark: { type: 'circle', color: COLOURS.blue },
          encoding: {
            x: quantity('against', name, { scale: { zero: false } }),
            y: quantity('error', 'Prediction minus label', { scale: {} }),
          },
        }),
      ),
    });
    const caption = `${count(rows.length)} of ${count(values.length)} held-out rows. A pattern is something the learner missed.`;
    parts.push(figure('Errors against the target and the inputs', caption, drawing));
  }
  return page('A learned surrogate', `From ${baseName(tableName)}`, parts);
}
