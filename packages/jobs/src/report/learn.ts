import type { LearnResult } from '../learn/learn.js';
import type { Input } from '../learn/settings.js';
import { describePoint } from '../learn/warnings.js';
import { count, duration, percent, significant, toError } from '../summary/format.js';
import { ofSpot, speedupOf, trainingFacts, validationFacts } from '../summary/learn.js';
import { describeProduct } from '../summary/product.js';
import { notesSection, warningSection } from '../summary/section.js';
import { calibrationParts, fitTile, sourceOf } from './chain.js';
import { chart, COLOURS, evenly, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { figure, heading, page, sections, tiles } from './page.js';

const AXES: Record<Input, string> = {
  spot: 'Spot',
  volatility: 'Volatility today',
  maturity: 'Maturity, years',
};
const PANEL = { width: WIDTH.half, height: 250 };
const SHADES = { range: ['#9cc3e6', '#3b7dc4', '#0d2f5e'] };
const LEGEND = { orient: 'top', titleOrient: 'left' } as const;
/** Each panel's horizontal axis, and the input that its shades stand for. */
const VIEWS = [
  ['spot', 'maturity'],
  ['maturity', 'volatility'],
] as const;

async function priceFigure({ surrogate, box, today }: LearnResult): Promise<Markup> {
  const { price: _, ...point } = today;
  const panels = VIEWS.map(([across, shaded]) => {
    const values = [...new Set([box[shaded][0], today[shaded], box[shaded][1]])].flatMap((level) =>
      evenly(box[across], 81).map((x) => ({
        x,
        level: Number(level.toPrecision(3)),
        price: surrogate.predict({ ...point, [across]: x, [shaded]: level }),
      })),
    );
    const encoding = { x: quantity('x', AXES[across]), y: quantity('price', 'Price', { scale: {} }) };
    const color = {
      field: 'level',
      type: 'ordinal',
      title: AXES[shaded],
      scale: SHADES,
      legend: LEGEND,
    } as const;
    return {
      ...PANEL,
      encoding,
      layer: [
        { data: { values }, mark: 'line' as const, encoding: { color } },
        {
          data: { values: [{ x: today[across], price: today.price }] },
          mark: { type: 'circle', size: 70, opacity: 1, color: COLOURS.orange } as const,
        },
      ],
    };
  });
  const caption = `The orange point is today's price. What a plot does not vary stays at ${describePoint(today)}.`;
  return figure(
    'The learned price',
    caption,
    await chart({ hconcat: panels, resolve: { scale: { color: 'independent' } } }),
  );
}

async function errorFigure(result: LearnResult): Promise<Markup> {
  const { surrogate, heldOut, validation, training } = result;
  const { spot, volatility, maturity } = heldOut.inputs;
  const values = Array.from(surrogate.predictBatch(heldOut.inputs).values, (price, i) => ({
    spot: spot[i],
    volatility: volatility[i],
    maturity: maturity[i],
    error: price - heldOut.values[i],
  }));
  const reach = 1.1 * Math.max(validation.tolerance, validation.maxError);
  const y = quantity('error', 'Surrogate minus fresh simulation', {
    scale: { domain: [-reach, reach], nice: false },
  });
  const panels = VIEWS.map(([across, shaded]) => ({
    ...PANEL,
    layer: [
      {
        data: { values: [-1, 1].map((sign) => ({ error: sign * validation.tolerance })) },
        mark: { type: 'rule' as const, color: COLOURS.red, strokeDash: [5, 4] },
        encoding: { y },
      },
      {
        data: { values },
        mark: { type: 'circle', size: 22, opacity: 0.85 } as const,
        encoding: {
          x: quantity(across, AXES[across]),
          y,
          color: quantity(shaded, AXES[shaded], {
            scale: { ...SHADES, zero: false },
            legend: { ...LEGEND, gradientThickness: 8 },
          }),
        },
      },
    ],
  }));
  const caption =
    `${count(validation.points)} held-out prices, the corners of the box among them, simulated from other seeds ` +
    `with ${count(validation.steps)} steps where training took ${count(training.steps)}. The dashed lines are the target, ` +
    `${ofSpot(validation.tolerance, result)}. Points of one maturity share their paths, and so their noise.`;
  return figure(
    'Its error',
    caption,
    await chart({ hconcat: panels, resolve: { scale: { color: 'independent' } } }),
  );
}

export async function learningReport(result: LearnResult, chainName: string): Promise<string> {
  const { calibration, product, today, validation, speed, warnings, notes } = result;
  const { maxError, tolerance, withinTolerance } = validation;
  const target = `target ${percent(tolerance / calibration.market.spot, 2)} ${withinTolerance ? 'met' : 'missed'}`;
  const times = `${duration(speed.predictionSeconds)} against ${duration(speed.simulationSeconds)}`;
  return page(`Learned pricer: ${describeProduct(product)}`, sourceOf(chainName, calibration), [
    tiles([
      ['Price today', toError(today.price, maxError), 'in the calibrated Heston model'],
      ['Largest held-out error', significant(maxError, 3), `${ofSpot(maxError, result)}; ${target}`],
      ['Speedup at equal error', speedupOf(result), times],
      fitTile(calibration),
    ]),
    sections(...warningSection(warnings)),
    heading('The surrogate against Heston'),
    await priceFigure(result),
    await errorFigure(result),
    sections(trainingFacts(result), validationFacts(result), ...notesSection(notes)),
    heading('Heston against the market'),
    await calibrationParts(calibration),
  ]);
}
