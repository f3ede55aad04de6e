// Cuts recorded series into paths as long as the hedge.
import { refuse } from '@kolmo/kernel/errors';
import { wholeNumber } from '@kolmo/kernel/settings';
import { LIMITS } from '@kolmo/sde';
import type { Numbers } from '../process.js';
import type { Book } from './book.js';

/** A series for each of the model's states, oldest first, with one entry for each trading date. */
export type History = Readonly<Record<string, ArrayLike<Numbers>>>;

/** Each window's prices are scaled to start at the market's spot, so that the product keeps its moneyness. */
export function windowsOf(
  { problem, modelStates, asset }: Book,
  history: History,
  every: number,
): { rows: number; values: Record<string, Float64Array> } {
  modelStates.checkNames(history, 'history', "model's states");
  wholeNumber('every', every, 1, 2 ** 31);
  const dates = problem.rebalances + 1;
  const length = history[asset]?.length ?? 0;
  if (length < dates)
    refuse(`history.${asset}`, `needs ${dates} prices for ${dates - 1} rebalances, got ${length}`);
  const rows = Math.floor((length - dates) / every) + 1;
  if (rows * dates * modelStates.size > LIMITS.storedValues / 10)
    refuse('history', `makes ${rows} windows, which is too many. Raise every`);
  const spots = [problem.market.spot].flat();

  const values = modelStates.entries.map(({ name, length: size }) => {
    const [series, width, isPrice] = [history[name], size || 1, name === asset];
    if (series?.length !== length)
      refuse(`history.${name}`, `needs ${length} entries, as ${asset} has, got ${series?.length ?? 0}`);
    const entries = Array.from(series, (entry, at) => {
      const numbers = [entry].flat();
      if (numbers.length !== width || !numbers.every((x) => Number.isFinite(x) && (x > 0 || !isPrice)))
        refuse(`history.${name}[${at}]`, `must be ${width} ${isPrice ? 'positive' : 'finite'} number(s)`);
      return numbers;
    });
    const windows = new Float64Array(rows * dates * width).map((_, at) => {
      const [i, date] = [at % width, Math.floor(at / width)];
      const first = Math.floor(date / dates) * every;
      return entries[first + (date % dates)][i] * (isPrice ? spots[i] / entries[first][i] : 1);
    });
    return [name, windows] as const;
  });
  return { rows, values: Object.fromEntries(values) };
}
