import type { DependenceOutcome } from '../dependence.js';
import { describeDependence, MEASURE_TITLES } from '../summary/dependence.js';
import { thinned } from '../summary/picks.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { baseName, figure, page, sections } from './page.js';

const MOST = { points: 2000, plots: 4, bars: 30 };

async function scatter(data: DependenceOutcome['data'], x: string, y: string): Promise<Markup> {
  const [across, up] = [data.get(x)!, data.get(y)!];
  const values = thinned([...across.keys()], MOST.points).map((row) => ({ x: across[row], y: up[row] }));
  const axis = (field: 'x' | 'y', title: string): object =>
    typeof values[0][field] === 'number'
      ? quantity(field, title)
      : { field, title, type: 'nominal', axis: { labelOverlap: true } };
  const drawing = await chart({
    width: WIDTH.full - 60,
    height: 300,
    data: { values },
    mark: { type: 'circle', size: 18, opacity: 0.45, color: COLOURS.blue },
    encoding: { x: axis('x', x), y: axis('y', y) },
  });
  return figure(
    `${y} against ${x}`,
    values.length < across.length ? 'An even sample of the rows.' : 'Each point is a row.',
    drawing,
  );
}

export async function dependenceReport(
  { result, data }: DependenceOutcome,
  tableName: string,
): Promise<string> {
  const figures: Markup[] = [];
  if ('features' in result) {
    const values = result.features
      .slice(0, MOST.bars)
      .map(({ name, value, isDiscovery }) => ({ name, value, isDiscovery }));
    const bars = await chart({
      width: WIDTH.full - 160,
      height: 22 * values.length,
      data: { values },
      mark: 'bar',
      encoding: {
        y: { field: 'name', type: 'nominal', title: null, sort: null },
        x: quantity('value', MEASURE_TITLES[result.measure], { scale: { zero: true } }),
        color: { condition: { test: 'datum.isDiscovery', value: COLOURS.blue }, value: COLOURS.grey },
      },
    });
    figures.push(figure('The strongest columns', 'Discoveries are blue.', bars));
  }
  const shown = 'features' in result ? result.features.map(({ name }) => name) : result.x;
  for (const x of shown.slice(0, MOST.plots)) figures.push(await scatter(data, x, result.y[0]));
  return page('Dependence', `From ${baseName(tableName)}`, [
    sections(...describeDependence(result)),
    figures,
  ]);
}
