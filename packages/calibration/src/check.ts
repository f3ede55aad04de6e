// Checks a fit on a model's accurate pricer. Where the quick one differs, it is scaled to agree there, and the
// search goes on: a few rounds reach the accurate pricer's fit without ever searching on it.
import type { Check, Pricer } from './model.js';
import { Objective } from './objective.js';
import type { Unit } from './quotes/converter.js';
import type { QuoteSet } from './quotes/quote-set.js';
import type { Found } from './search.js';

export interface Checked {
  readonly found: Found;
  /** It gives the accurate values at `found.x`. */
  readonly objective: Objective;
  /** The largest share by which the quick pricer's volatilities are off there. */
  readonly pricerError?: number | undefined;
  /** As `Check.noise` gives it there. */
  readonly noise?: readonly Float64Array[] | undefined;
}

export async function inUnit(
  { converter }: QuoteSet,
  values: Float64Array,
  from: Unit,
  to: Unit,
): Promise<Float64Array> {
  return from === to ? values : (await converter(to, values)).outputs.result;
}

function largestShare(quick: Float64Array, accurate: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < quick.length; i++) {
    const share = Math.abs(quick[i] / accurate[i] - 1);
    if (share > largest) largest = share;
  }
  return largest;
}

export async function checkFit(
  first: Checked,
  quotes: QuoteSet,
  { gives = 'value', tolerance, corrections = 4 }: Check<never>,
  accurate: Pricer,
  refit: ((objective: Objective, start: Float64Array) => Promise<Found>) | undefined,
): Promise<Checked> {
  const { parts } = first.objective;
  let { found, objective } = first;
  for (let round = 0; ; round++) {
    const { values } = await objective.price(found.x, false);
    const wanted = await inUnit(quotes, (await accurate(found.x, false)).values, gives, parts.unit);
    const ratios = values.map((value, i) => (wanted[i] > 0 && value > 0 ? wanted[i] / value : 1));
    const before = objective.parts.correction;
    const correction = before ? ratios.map((ratio, i) => ratio * before[i]) : ratios;
    const volatilities = (scaled: (value: number, i: number) => number): Promise<Float64Array> =>
      inUnit(quotes, values.map(scaled), parts.unit, 'volatility');
    const truth = await volatilities((value, i) => value * ratios[i]);
    const gap = largestShare(await inUnit(quotes, values, parts.unit, 'volatility'), truth);
    if (round === 0 && gap <= tolerance) return { found, objective, pricerError: gap };

    objective = new Objective({ ...parts, correction });
    if (gap <= tolerance || round === corrections || !refit) {
      const pricerError = largestShare(await volatilities((value, i) => value / (before?.[i] ?? 1)), truth);
      return { found: { ...found, sumOfSquares: await objective.cost(found.x) }, objective, pricerError };
    }
    found = await refit(objective, found.x);
  }
}
