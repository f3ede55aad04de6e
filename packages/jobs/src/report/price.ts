import { isRateProduct, price } from '@kolmo/pricing';
import { during, type JobOptions } from '../options.js';
import type { PriceJob, PriceJobResult } from '../price.js';
import { count } from '../summary/format.js';
import { describePrice } from '../summary/price.js';
import { chart, COLOURS, evenly, quantity, WIDTH } from './chart.js';
import { type Content, markup } from './html.js';
import { baseName, figure, heading, page, sections } from './page.js';

const SPOTS = 25;
/** Together the plot's prices cost about as much as the job's own. */
const pathsPerSpot = (paths: number): number => Math.min(paths, Math.max(Math.ceil(paths / SPOTS), 4000));

async function profileFigure(result: PriceJobResult, options: JobOptions): Promise<Content> {
  const { market, model, product } = result.job;
  const { steps, seed, scheme } = result;
  const paths = result.paths && pathsPerSpot(result.paths);
  const method = paths
    ? ({ ...result.job.method, type: result.method, paths, steps, seed, scheme } as PriceJob['method'])
    : result.job.method;
  const spot = market?.spot;
  if (spot === undefined || isRateProduct(product)) return [];
  const values = [];
  for (const scale of evenly([0.7, 1.3], SPOTS)) {
    const moved = typeof spot === 'number' ? scale * spot : spot.map((each) => scale * each);
    const request = { market: { ...market, spot: moved }, model, product, method };
    const found = await price({ ...request, ...during('Drawing the report', options) });
    const [low, high] = [-2, 2].map((errors) => found.price + errors * found.standardError);
    values.push({ spot: typeof moved === 'number' ? moved : scale, price: found.price, low, high });
  }
  const today = { spot: typeof spot === 'number' ? spot : 1, price: result.price };
  const y = quantity('price', 'Price', { scale: {} });
  const drawing = await chart({
    width: WIDTH.full,
    height: 280,
    data: { values },
    encoding: {
      x: quantity('spot', typeof spot === 'number' ? 'Spot' : 'All spots, as a multiple of today’s'),
    },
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
  return figure('Price against the spot', `The orange point is the job’s price.${band}`, drawing);
}

/** Prices the job again at other spots for its plot, which is why it takes `options`. */
export async function priceReport(
  result: PriceJobResult,
  jobName: string,
  options: JobOptions = {},
): Promise<string> {
  return page('Price and Greeks', `From ${baseName(jobName)}`, [
    sections(...describePrice(result)),
    await profileFigure(result, options),
    heading('The job'),
    markup`<pre>${JSON.stringify(result.job, undefined, 2)}</pre>`,
  ]);
}
