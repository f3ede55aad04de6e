import { count } from '../summary/format.js';
import { tradeGrid, tradeOverview } from '../summary/trades.js';
import type { TradesResult } from '../trades/trades.js';
import { barChart, WIDTH } from './chart.js';
import type { Content } from './html.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 1000;
const MOST_BARS = 20;

async function largestFigure({ table }: TradesResult): Promise<Content> {
  const [name, title] = table.has('presentValue') ? ['presentValue', 'Present value'] : ['price', 'Price'];
  const amounts = table.get(name) as Float64Array;
  const values = [...amounts.keys()]
    .filter((row) => !Number.isNaN(amounts[row]))
    .sort((a, b) => Math.abs(amounts[b]) - Math.abs(amounts[a]))
    .slice(0, MOST_BARS)
    .map((row) => ({ name: `Line ${table.get('line')![row]}`, amount: amounts[row] }));
  if (values.length === 0) return [];
  const drawing = await barChart(values, title, WIDTH.full);
  return figure('The largest trades', `The first ${count(values.length)} by size.`, drawing);
}

export async function tradesReport(result: TradesResult, tableName: string): Promise<string> {
  return page('Priced trades', `From ${baseName(tableName)}`, [
    sections(...tradeOverview(result, MOST_ROWS).reverse()),
    await largestFigure(result),
    sections(tradeGrid(result, MOST_ROWS)),
  ]);
}
