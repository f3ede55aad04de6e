// The linear programme of Cohen, Reisinger and Wang (2020). Calendar conditions number the cube of the quotes, so each
// joins only once it is broken.
import { pauser } from '@kolmo/kernel/pause';
import type { Chain, ChainQuote } from '@kolmo/market';
import type Highs from 'highs';
import { priceAt, type Quotes, rowsOf } from '../quotes.js';
import {
  type Call,
  calendarBreaches,
  callsOf,
  type Condition,
  costOf,
  smileConditions,
  TOLERANCE,
} from './conditions.js';

export interface RepairedQuote extends ChainQuote {
  /** The repaired price less the quoted one. */
  readonly change: number;
  /** The repaired price lay beyond the bid or ask, which has moved with it. */
  readonly leftSpread: boolean;
}

/** A chain of prices, for `fitSurface` or `calibrate`. */
export interface Repair extends Pick<Chain, 'rejected' | 'market'> {
  readonly quotes: readonly RepairedQuote[];
  readonly changed: number;
}

/** Moves are in this share of the forward, so that the solver's tolerance is well within ours. */
const UNIT = 1e-4;
/** How much dearer a move is beyond the spread than within it. */
const BEYOND = 100;
const MOST_ROUNDS = 100;

/** A call's four moves: up and down within its spread, and up and down beyond it. */
const MOVES = [
  ['u', 1],
  ['d', -1],
  ['U', 1],
  ['D', -1],
] as const;

const term = (factor: number, name: string): string =>
  `${factor < 0 ? '-' : '+'} ${Math.abs(factor)} ${name}`;

function programmeOf(quoted: ReadonlyMap<Call, Start>, conditions: readonly Condition[]): string {
  const [costs, bounds]: string[][] = [[], []];
  for (const [{ bid, ask }, { at, mid }] of quoted) {
    const cost = ask > bid ? Math.min(UNIT / (ask - bid), 1e3) : 1;
    costs.push(MOVES.map(([name], move) => term(move < 2 ? cost : BEYOND * cost, name + at)).join(' '));
    bounds.push(`u${at} <= ${Math.max(ask - mid, 0) / UNIT}`, `d${at} <= ${Math.max(mid - bid, 0) / UNIT}`);
  }
  const rows = conditions.map(({ legs, constant }) => {
    const slack = legs.reduce((cost, [call, quantity]) => cost + quantity * quoted.get(call)!.mid, constant);
    const terms = legs.flatMap(([call, quantity]) =>
      MOVES.map(([name, sign]) => term(sign * quantity, name + quoted.get(call)!.at)),
    );
    return `${terms.join(' ')} >= ${-slack / UNIT}`;
  });
  return ['Minimize', ...costs, 'Subject To', ...rows, 'Bounds', ...bounds, 'End'].join('\n');
}

interface Start {
  readonly at: number;
  readonly mid: number;
}

function repaired({ quote, mid }: Call, before: number): RepairedQuote {
  const scale = quote.forward * quote.discountFactor;
  const priceOf = (given: number): number => (quote.unit === 'price' ? given : priceAt(quote, given));
  const change = Math.abs(mid - before) > 1e-3 * TOLERANCE ? scale * (mid - before) : 0;
  const price = Math.max(priceOf(quote.mid) + change, 0);
  if (quote.ask === undefined) return { ...quote, unit: 'price', mid: price, change, leftSpread: false };
  const [bid, ask] = [priceOf(quote.bid!), priceOf(quote.ask)];
  const leftSpread = Math.max(bid - price, price - ask) > scale * TOLERANCE;
  return {
    ...quote,
    unit: 'price',
    bid: Math.min(bid, price),
    mid: price,
    ask: Math.max(ask, price),
    change,
    leftSpread,
  };
}

/** Moves mids until they have no arbitrage, by the least sum of moves measured in spreads. Most do not move at all. */
export async function repairQuotes(
  request: Quotes & { readonly signal?: AbortSignal | undefined },
): Promise<Repair> {
  const { quotes, rejected, market } = rowsOf(request);
  const smiles = callsOf(quotes);
  const quoted = new Map(smiles.flat().map((call, at) => [call, { at, mid: call.mid }]));
  const pause = pauser(request.signal);
  let waiting = smiles.flatMap(smileConditions);
  const conditions = waiting.filter(({ kind }) => kind === 'butterfly');
  waiting = waiting.filter(({ kind }) => kind !== 'butterfly');
  const isBroken = (condition: Condition): boolean => costOf(condition) < -TOLERANCE;

  let solver: ReturnType<typeof loadSolver> | undefined;
  for (let round = 0; ; round++) {
    const fresh = [...waiting.filter(isBroken), ...calendarBreaches(smiles)];
    if (fresh.length === 0 && !conditions.some(isBroken)) break;
    if (round === MOST_ROUNDS) throw new Error(`The repair did not settle in ${MOST_ROUNDS} rounds.`);
    waiting = waiting.filter((condition) => !isBroken(condition));
    for (const condition of fresh) conditions.push(condition);
    await pause();
    const solution = (await (solver ??= loadSolver())).solve(programmeOf(quoted, conditions), {
      output_flag: false,
    });
    if (solution.Status !== 'Optimal')
      throw new Error(`The repair's linear programme ended as: ${solution.Status}.`);
    for (const [call, { at, mid }] of quoted) {
      call.mid = MOVES.reduce(
        (price, [name, sign]) => price + sign * UNIT * solution.Columns[name + at].Primal,
        mid,
      );
    }
  }
  const moved = new Map([...quoted].map(([call, { mid }]) => [call.quote, repaired(call, mid)]));
  const mended = quotes.map((quote) => moved.get(quote) ?? { ...quote, change: 0, leftSpread: false });
  return { quotes: mended, rejected, market, changed: mended.filter(({ change }) => change !== 0).length };
}

async function loadSolver(): ReturnType<typeof Highs.default> {
  // Its types describe the CommonJS build, whose loader lies one `default` deeper than that of the module.
  const { default: loadHighs } = (await import('highs')) as unknown as typeof Highs;
  return loadHighs();
}
