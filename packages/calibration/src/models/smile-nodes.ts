// A dear pricer need not see every strike. A smile of many is priced at a few, and its volatilities interpolated.
import { groupBy } from '@kolmo/market/chain';
import type { Smiles } from '../model.js';
import { centralQuote } from './smiles.js';

const MOST_NODES = 20;
const STENCIL = [0, 1, 2, 3];

export interface SmileNodes {
  /** The distinct expiries, rising. */
  readonly dates: readonly number[];
  /** For each node, the position of its expiry in `dates`. */
  readonly date: Float64Array;
  readonly logStrike: Float64Array;
  /** The volatilities of the quotes, from those of the nodes. */
  readonly interpolate: (volatilities: Float64Array) => Float64Array;
}

/** Of the cubic through nodes 0 to 3, at `place`. */
const cubicWeights = (place: number): number[] =>
  STENCIL.map((k) => STENCIL.reduce((weight, m) => (m === k ? weight : (weight * (place - m)) / (k - m)), 1));

export function smileNodes(smiles: Smiles): SmileNodes {
  const { expiry, logStrike, volatility } = smiles;
  const byExpiry = [...groupBy(expiry.keys(), (i) => expiry[i])].sort(([a], [b]) => a - b);
  const nodes: { date: number; logStrike: number }[] = [];
  const stencils: { first: number; weights: number[] }[] = [];
  byExpiry.forEach(([time, quotes], date) => {
    if (quotes.length <= MOST_NODES) {
      for (const i of quotes)
        stencils[i] = { first: nodes.push({ date, logStrike: logStrike[i] }) - 1, weights: [1] };
      return;
    }
    // Nodes are closest within a standard deviation of the money, where a smile bends.
    const deviation = volatility[centralQuote(smiles, time)] * Math.sqrt(time);
    const places = quotes.map((i) => Math.asinh(logStrike[i] / deviation));
    const low = places.reduce((a, b) => Math.min(a, b));
    const spacing = (places.reduce((a, b) => Math.max(a, b)) - low) / (MOST_NODES - 1) || 1e-3;
    quotes.forEach((i, k) => {
      const place = (places[k] - low) / spacing;
      const first = Math.min(Math.max(Math.floor(place) - 1, 0), MOST_NODES - STENCIL.length);
      stencils[i] = { first: nodes.length + first, weights: cubicWeights(place - first) };
    });
    for (let k = 0; k < MOST_NODES; k++)
      nodes.push({ date, logStrike: deviation * Math.sinh(low + k * spacing) });
  });
  return {
    dates: byExpiry.map(([time]) => time),
    date: Float64Array.from(nodes, (node) => node.date),
    logStrike: Float64Array.from(nodes, (node) => node.logStrike),
    interpolate: (found) =>
      Float64Array.from(stencils, ({ first, weights }) =>
        weights.reduce((total, weight, k) => total + weight * found[first + k], 0),
      ),
  };
}
