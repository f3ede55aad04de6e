// A few paths show how large positions and observations will be, so that the network works with numbers near 1.
import { column, defineKernel, run } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { columnOf, deviationOf, mean } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import type { Formula } from '@kolmo/sde';
import type { Scaling } from '../rules/network.js';
import type { Options } from '../simulator.js';
import type { View } from '../view.js';
import type { Book } from './book.js';
import { strideOf, type Block } from './tape.js';

const SCALING_ROWS = 8192;

/**
 * A network is nearly linear far out, so one that read its own past without limit could double its bets until a rare
 * path ruined it. It sees profits and positions up to these multiples of their likely sizes.
 */
const MOST_SEEN = { profit: 4, held: 8 };

function defaultObservations(book: Book): Record<string, Formula> {
  const { greeks, problem, costs } = book;
  const hasVariance = /^(heston|bates|rough-bergomi)$/.test(problem.model.type ?? '');
  const states = book.states.entries.map(({ name }) => [
    name,
    hasVariance && name === 'v' ? 'sqrt(max(v, 0))' : name,
  ]);
  return {
    ...(Object.fromEntries(states) as Record<string, string>),
    ...(greeks && { delta: greeks.delta }),
    // Without costs the last position does not matter, and under exponential utility nor does wealth.
    ...(costs.some((cost) => cost > 0) && { held: 'min(max(held, -heldLimit), heldLimit)' }),
    ...(problem.risk.type !== 'entropic' && { profit: 'min(max(profit, -profitLimit), profitLimit)' }),
  };
}

/** The position in each instrument that, held to expiry, would scatter as much as `spread`. */
function reachesOf(book: Book, { rows, tape }: Block, spread: number): Record<string, number> {
  const { rebalances } = book.problem;
  const [stride, gainsAt] = [strideOf(book), book.states.size + book.positions.size];
  const scatter = (position: number): number =>
    Math.sqrt(rebalances) * deviationOf(columnOf(tape.dates, stride, gainsAt + position));
  const reaches = book.positions.entries.map(({ name, length, offset }) => {
    const together = Math.hypot(...Array.from({ length: length || 1 }, (_, i) => scatter(offset + i)));
    if (!(together > 0))
      refuse(`instruments.${name}`, `gains the same on all of ${rows} paths, so it hedges nothing`);
    return [name, spread / together] as const;
  });
  return Object.fromEntries(reaches);
}

async function scalingOf(
  book: Book,
  view: View,
  block: Block,
  spread: number,
  options: Options,
): Promise<Scaling> {
  const { rebalances } = book.problem;
  const [known, count, width] = [book.states.size, book.positions.size, view.state.size];
  const rows = Math.min(SCALING_ROWS, block.rows * rebalances);
  const uniform = seededUniform(1);
  const sizes = [...view.reaches.slice(0, count), spread];
  const picked = Array.from({ length: rows }, () => Math.floor(uniform() * block.rows * rebalances));
  const state = new Float64Array(rows * width).map((_, at) => {
    const [i, date] = [at % width, picked[Math.floor(at / width)]];
    if (i < known) return block.tape.dates[date * strideOf(book) + i];
    return Math.sqrt(3) * (2 * uniform() - 1) * (sizes[i - known] ?? 0.5);
  });
  const seen = view.observe(column('k'), view.state.unpack(column('state', width)));
  const columns = { state, k: picked.map((date) => date % rebalances) };
  const { outputs } = await run(
    defineKernel({ outputs: { seen } }),
    { rows, columns, parameters: view.values },
    options,
  );
  const each = view.observations.labels.map((label, i, all) => {
    const values = columnOf(outputs.seen, all.length, i);
    const centre = mean(values);
    if (!Number.isFinite(centre)) refuse(`observe.${label}`, 'is not a finite number on some path');
    const deviation = deviationOf(values);
    return { centre, scale: deviation > 1e-9 * Math.abs(centre) ? 1 / deviation : 1 };
  });
  return { centres: each.map(({ centre }) => centre), scales: each.map(({ scale }) => scale) };
}

/** `spread` is the size of the amounts at stake. */
export async function framing(
  book: Book,
  block: Block,
  { memory, spread }: { memory: number; spread: number },
  options: Options,
): Promise<{ view: View; scaling: Scaling }> {
  const observe = {
    ...(book.problem.observe ?? defaultObservations(book)),
    ...(memory > 0 && { memory: 'memory' }),
  };
  const reaches = reachesOf(book, block, spread);
  const limits = book.positions.entries.flatMap(({ name, length }) =>
    Array<number>(length || 1).fill(MOST_SEEN.held * reaches[name]),
  );
  const parameters = {
    heldLimit: limits.length > 1 ? limits : limits[0],
    profitLimit: MOST_SEEN.profit * spread,
  };
  const view = book.view({ reaches, memory, observe, parameters });
  return { view, scaling: await scalingOf(book, view, block, spread, options) };
}
