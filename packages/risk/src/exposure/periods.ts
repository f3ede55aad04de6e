// Averages over time take each period's value at its middle. A payment on a period's edge then adds no bias.

export interface Period {
  readonly start: number;
  readonly middle: number;
  readonly end: number;
}

/** With more dates than this, a jump within a period is small, and as likely to be early as late. */
const MOST_EDGES = 120;
/** In years. Periods are at most this long, and this share of the horizon. Early ones are shorter still. */
const LONGEST = { years: 0.5, ofHorizon: 1 / 24, early: 1 / 64, ofStart: 1 / 4 };
/** In years, about a minute. Dates nearer than this are one edge. */
const SHORTEST = 2e-6;

export const ascending = (times: readonly number[]): number[] => [...new Set(times)].sort((a, b) => a - b);

/** The ends of periods between `start` and `end`, by halving. Netting sets thus share most of their dates. */
function halved(start: number, end: number, horizon: number): number[] {
  if (start >= horizon) return [];
  const early = Math.max(LONGEST.early, LONGEST.ofStart * start);
  if (end - start <= Math.min(LONGEST.years, LONGEST.ofHorizon * horizon, early)) return [end];
  const middle = (start + end) / 2;
  return [...halved(start, middle, horizon), ...halved(middle, end, horizon)];
}

/** Of one netting set. */
export function periodsOf(maturities: readonly number[], paymentTimes: readonly number[]): Period[] {
  const horizon = maturities.reduce((latest, time) => Math.max(latest, time), 0);
  const jumps = [[...maturities, ...paymentTimes], maturities].map(ascending);
  const edges = ascending([
    0,
    ...halved(0, 2 ** Math.ceil(Math.log2(horizon)), horizon).filter((edge) => edge < horizon),
    ...(jumps.find(({ length }) => length <= MOST_EDGES) ?? [horizon]),
  ]).filter((edge, k, all) => k === 0 || edge - all[k - 1] > SHORTEST);
  return edges.slice(1).map((end, k) => ({ start: edges[k], middle: (edges[k] + end) / 2, end }));
}
