import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { figure } from './page.js';

export interface Estimate {
  readonly paths?: number | undefined;
  readonly price: number;
  readonly standardError: number;
}

/** A simulated price against its number of paths. The axis reaches `lastPaths`, so that it holds still as estimates arrive. */
export async function convergenceFigure(
  estimates: readonly Estimate[],
  lastPaths = 0,
  width = WIDTH.full,
): Promise<Markup> {
  const values = estimates.map(({ paths = 0, price, standardError }) => ({
    paths,
    price,
    low: price - 2 * standardError,
    high: price + 2 * standardError,
  }));
  const domain = [values[0].paths, Math.max(values.at(-1)!.paths, lastPaths)];
  const y = quantity('price', 'Price', { scale: { zero: false } });
  const axis = { format: '~s', values: Array.from({ length: 10 }, (_, power) => 10 ** power) };
  const drawing = await chart({
    width,
    height: 280,
    data: { values },
    encoding: { x: quantity('paths', 'Paths', { scale: { type: 'log', domain, nice: false }, axis }) },
    layer: [
      {
        mark: { type: 'area', color: COLOURS.blue, opacity: 0.2 },
        encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      { mark: { type: 'line', color: COLOURS.blue, point: { color: COLOURS.blue } }, encoding: { y } },
    ],
  });
  const caption =
    'The price on more and more paths, with a band of two standard errors. Four times the paths halve the band.';
  return figure('Convergence', caption, drawing);
}
