// A dear pricer need not see every strike. A smile of many is priced at a few, and its volatilities interpolated.
import type { Smiles } from '../model.js';
import { slicesOf } from './smiles.js';
import { Stencils } from './stencils.js';

const MOST_NODES = 20;

export interface SmileNodes {
  /** The distinct expiries, rising. */
  readonly dates: readonly number[];
  /** For each node, the position of its expiry in `dates`. */
  readonly date: Float64Array;
  readonly logStrike: Float64Array;
  /** The volatilities of the quotes from those of the nodes, for each of several runs of them. */
  readonly interpolate: (volatilities: Float64Array) => Float64Array;
}

export function smileNodes(smiles: Smiles): SmileNodes {
  const slices = slicesOf(smiles);
  const [date, logStrike]: number[][] = [[], []];
  const stencils = new Stencils(smiles.expiry.length);
  slices.forEach(({ quotes, deviation }, position) => {
    const first = logStrike.length;
    if (quotes.length <= MOST_NODES) {
      for (const i of quotes) stencils.copy(i, logStrike.push(smiles.logStrike[i]) - 1);
    } else {
      // Nodes are closest within a standard deviation of the money, where a smile bends.
      const places = quotes.map((i) => Math.asinh(smiles.logStrike[i] / deviation));
      const low = places.reduce((a, b) => Math.min(a, b));
      const spacing = (places.reduce((a, b) => Math.max(a, b)) - low) / (MOST_NODES - 1) || 1e-3;
      const nodes = Array.from({ length: MOST_NODES }, (_, k) => low + k * spacing);
      quotes.forEach((i, k) => stencils.place(i, nodes, places[k], first));
      logStrike.push(...nodes.map((node) => deviation * Math.sinh(node)));
    }
    while (date.length < logStrike.length) date.push(position);
  });
  return {
    dates: slices.map(({ expiry }) => expiry),
    date: Float64Array.from(date),
    logStrike: Float64Array.from(logStrike),
    interpolate: (found) => stencils.apply(found, date.length),
  };
}
