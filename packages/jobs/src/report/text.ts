import type { Evaluation } from '@kolmo/nlp';
import { notesSection } from '../summary/section.js';
import {
  describeTextScores,
  labelGrid,
  textMeasures,
  textMeasuresTitle,
  textWarnings,
} from '../summary/text.js';
import type { TextScoresResult } from '../text/tally.js';
import type { TextEvaluationResult } from '../text/train.js';
import { barChart, chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { baseName, figure, page, sections, tiles } from './page.js';

const UNIT_RANGE = { scale: { domain: [0, 1] } };
/** Past this, a table of every pair of labels cannot be read. */
const MOST_CONFUSED = 30;

/** Wilson's 95% interval for a share, which keeps its width when the share is 0 or 1. */
function intervalOf(share: number, count: number): { low: number; high: number } {
  const spread = 1.96 ** 2 / count;
  const [centre, half] = [share + spread / 2, Math.sqrt(spread * (share * (1 - share) + spread / 4))];
  return { low: (centre - half) / (1 + spread), high: (centre + half) / (1 + spread) };
}

async function reliabilityFigure({ reliability }: Evaluation): Promise<Markup> {
  const values = reliability.map((bin) => ({ ...bin, ...intervalOf(bin.accuracy, bin.count) }));
  const x = quantity('probability', 'Probability given to the chosen label', UNIT_RANGE);
  const y = quantity('accuracy', 'Share that was right', UNIT_RANGE);
  const drawing = await chart({
    width: WIDTH.half,
    height: 360,
    data: { values },
    layer: [
      {
        data: { values: [0, 1].map((end) => ({ probability: end, accuracy: end })) },
        mark: { type: 'line', color: COLOURS.grey, strokeDash: [4, 4], strokeWidth: 1 },
        encoding: { x, y },
      },
      {
        mark: { type: 'rule', color: COLOURS.blue },
        encoding: { x, y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      {
        mark: { type: 'circle', color: COLOURS.blue, opacity: 1 },
        encoding: { x, y, size: quantity('count', 'Texts', { scale: { range: [20, 260] } }) },
      },
    ],
  });
  const caption =
    'Texts are grouped by tenths of probability. A calibrated model lies on the diagonal. Lines are 95% intervals.';
  return figure('Reliability', caption, drawing);
}

async function confusionFigure({ confusion, byLabel }: Evaluation): Promise<Markup> {
  const values = confusion.flatMap((row, i) =>
    row.map((count, k) => ({
      actual: byLabel[i].label,
      chosen: byLabel[k].label,
      count,
      share: count / (byLabel[i].count || 1),
    })),
  );
  const side = Math.min(70 * confusion.length, 660);
  const drawing = await chart({
    width: side,
    height: side,
    data: { values },
    encoding: {
      x: { field: 'chosen', type: 'nominal', sort: null, title: 'Chosen label' },
      y: { field: 'actual', type: 'nominal', sort: null, title: 'True label' },
    },
    layer: [
      {
        mark: 'rect',
        encoding: {
          color: {
            ...quantity('share', null, {
              scale: { domain: [0, 1], range: ['white', COLOURS.blue], interpolate: 'rgb' },
            }),
            legend: null,
          },
        },
      },
      {
        transform: [{ filter: 'datum.count > 0' }],
        mark: 'text',
        encoding: {
          text: { field: 'count' },
          color: { condition: { test: 'datum.share > 0.6', value: 'white' }, value: COLOURS.ink },
        },
      },
    ],
  });
  return figure('What is taken for what', 'Counts of texts, shaded by their share of the row.', drawing);
}

export async function textEvaluationReport(result: TextEvaluationResult, tableName: string): Promise<string> {
  return page('A text classifier', `${textMeasuresTitle(result)}, from ${baseName(tableName)}`, [
    tiles(textMeasures(result)),
    sections(...textWarnings(result)),
    await reliabilityFigure(result),
    result.labels.length > MOST_CONFUSED ? [] : await confusionFigure(result),
    sections(labelGrid(result), ...notesSection(result.notes)),
  ]);
}

export async function textScoresReport(result: TextScoresResult, tableName: string): Promise<string> {
  const counts = result.labels.map((name) => ({ name, amount: result.counts[name] }));
  const drawing = await barChart(counts, 'Texts', WIDTH.half, { axis: { tickMinStep: 1 } });
  const [overview, ...rest] = sections(...describeTextScores(result, Infinity, 300));
  return page('Text scores', `From ${baseName(tableName)}`, [
    overview,
    figure('Labels', 'How often each was the most probable.', drawing),
    rest,
  ]);
}
