import { InputError } from '@kolmo/kernel/errors';
import { type MarketInput, resolveMarket, shiftRate } from '@kolmo/market';
import { isRateProduct, price, type PriceRequest } from '@kolmo/pricing';
import { during, type JobOptions } from '../options.js';
import type { PriceJob, PriceJobResult } from '../price.js';
import { count } from '../summary/format.js';
import { describePrice } from '../summary/price.js';
import { chart, COLOURS, evenly, quantity, WIDTH } from './chart.js';
import { type Content } from './html.js';
import { listing, baseName, figure, page, sections } from './page.js';
import { policyFigures } from './policy.js';

const POINTS = 25;
/** Together the plot's prices cost about as much as the job's own. */
const pathsPerPoint = (paths: number): number => Math.min(paths, Math.max(Math.ceil(paths / POINTS), 4000));

/** What the plot moves. */
interface Axis {
  readonly title: string;
  readonly label: string;
  readonly today: number;
  readonly range: [number, number];
  jobAt(x: number): Partial<PriceJob>;
}

function axisOf({ job: { market, model, product }, parRate }: PriceJobResult): Axis | undefined {
  const spot = market?.spot;
  if (spot !== undefined && !isRateProduct(product)) {
    const today = typeof spot === 'number' ? spot : 1;
    return {
      title: 'Price against the spot',
      label: typeof spot === 'number' ? 'Spot' : 'All spots, as a multiple of today’s',
      today,
      range: [0.7 * today, 1.3 * today],
      jobAt: (x) => ({
        market: { ...market, spot: typeof spot === 'number' ? x : spot.map((each) => x * each) },
      }),
    };
  }
  // A model with a short rate of its own ignores the market's curve.
  if (market?.rate === undefined || (model && 'r0' in model)) return undefined;
  const resolved = resolveMarket(market as MarketInput);
  const isAtTheMoney = 'strike' in product && product.strike === 'at-the-money';
  const held = isAtTheMoney ? ({ ...product, strike: parRate } as typeof product) : product;
  return {
    title: 'Price against the curve',
    label: 'Shift of all zero rates, in basis points',
    today: 0,
    range: [-200, 200],
    jobAt: (x) => ({ product: held, market: { ...resolved, rate: shiftRate(resolved.rate, x / 1e4) } }),
  };
}

async function profileFigure(result: PriceJobResult, options: JobOptions): Promise<Content> {
  const axis = axisOf(result);
  if (!axis) return [];
  const { market, model, product } = result.job;
  const { steps, seed, scheme } = result;
  const paths = result.paths && pathsPerPoint(result.paths);
  const plain = { type: result.method, tolerance: undefined, multilevel: undefined };
  const method = paths ? { ...result.job.method, ...plain, paths, steps, seed, scheme } : result.job.method;
  const values = [];
  for (const x of evenly(axis.range, POINTS)) {
    const request = { market, model, product, method, ...axis.jobAt(x) } as PriceRequest;
    try {
      const found = await price({ ...request, ...during('Drawing the report', options) });
      const [low, high] = [-2, 2].map((errors) => found.price + errors * found.standardError);
      values.push({ x, price: found.price, low, high });
    } catch (error) {
      // Such as a lognormal rate below zero. The line ends there.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const today = { x: axis.today, price: result.price };
  const y = quantity('price', 'Price', { scale: {} });
  const drawing = await chart({
    width: WIDTH.full,
    height: 280,
    data: { values },
    encoding: { x: quantity('x', axis.label) },
    layer: [
      {
        mark: { type: 'area', color: COLOURS.blue, opacity: 0.2 },
        encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      { mark: { type: 'line', color: COLOURS.blue }, encoding: { y } },
      {
        data: { values: [today] },
        mark: { type: 'circle', size: 70, opacity: 1, color: COLOURS.orange },
        encoding: { y },
      },
    ],
  });
  const band = paths ? ` The line is from ${count(paths)} paths, with a band of two standard errors.` : '';
  return figure(axis.title, `The orange point is the job’s price.${band}`, drawing);
}

/** Prices the job again at other spots for its plot, which is why it takes `options`. */
export async function priceReport(
  result: PriceJobResult,
  jobName: string,
  options: JobOptions = {},
): Promise<string> {
  return page('Price and Greeks', `From ${baseName(jobName)}`, [
    sections(...describePrice(result)),
    await (result.policy ? policyFigures(result.policy) : profileFigure(result, options)),
    listing('The job', result.job),
  ]);
}
