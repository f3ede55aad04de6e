// Quotes admit a surface without arbitrage exactly when each call lies on the lower convex hull of the calls of its own
// and all later expiries (Carr and Madan 2005; Davis and Hobson 2007). Prices here are calls on a forward of 1.
import type { ChainQuote } from '@kolmo/market';
import { groupBy } from '@kolmo/market/chain';
import { valueAt } from '../black.js';
import { placeOf } from '../method.js';
import { intrinsicOf, timeValueOf } from '../quotes.js';
import { repeatsOthers } from '../selection.js';
import type { ArbitrageKind } from './report.js';

export interface Call {
  readonly quote: ChainQuote;
  readonly x: number;
  readonly bid: number;
  readonly ask: number;
  mid: number;
}

/** A portfolio that can never lose, so its cost must not be negative. The first leg is the one to blame. */
export interface Condition {
  readonly kind: ArbitrageKind;
  readonly legs: readonly (readonly [call: Call, quantity: number])[];
  /** The cost of what it holds in cash and in the underlying. */
  readonly constant: number;
}

/** Of the forward. */
export const TOLERANCE = 1e-9;

export const costOf = ({ legs, constant }: Condition): number =>
  legs.reduce((cost, [call, quantity]) => cost + quantity * call.mid, constant);

/** By expiry, then by strike. */
export function callsOf(quotes: readonly ChainQuote[]): Call[][] {
  const isRepeat = repeatsOthers(quotes);
  const calls = quotes
    .filter((quote) => !isRepeat(quote))
    .map((quote): Call => {
      const x = quote.strike / quote.forward;
      const asCall = (given = quote.mid): number =>
        intrinsicOf('call', x) +
        (quote.unit === 'price' ? timeValueOf(quote, given) : valueAt(x, given * Math.sqrt(quote.expiry)));
      return { quote, x, bid: asCall(quote.bid), ask: asCall(quote.ask), mid: asCall() };
    });
  const smiles = [...groupBy(calls, ({ quote }) => quote.expiry)].sort(([a], [b]) => a - b);
  return smiles.map(([, smile]) => smile.sort((a, b) => a.x - b.x));
}

/** That `call` is no dearer than the mix of two others. Without `left`, it is the underlying: a call struck at 0. */
function belowChord(
  kind: ArbitrageKind,
  call: Call,
  left: Call | undefined,
  right: Call | undefined,
): Condition {
  const share = right ? (call.x - (left?.x ?? 0)) / (right.x - (left?.x ?? 0)) : 0;
  const legs: [Call, number][] = [[call, -1]];
  if (left) legs.push([left, 1 - share]);
  if (right && share > 0) legs.push([right, share]);
  return { kind, legs, constant: left ? 0 : 1 - share };
}

/** Everything that one expiry's quotes must satisfy among themselves. */
export function smileConditions(smile: readonly Call[]): Condition[] {
  const conditions: Condition[] = [];
  const distinct = smile.filter((call, at) => call.x !== smile[at - 1]?.x);
  smile.forEach((call, at) => {
    const left = smile.at(at - 1)!;
    conditions.push({ kind: 'vertical', legs: [[call, 1]], constant: -intrinsicOf('call', call.x) });
    conditions.push(belowChord('vertical', call, at > 0 ? left : undefined, undefined));
    if (at > 0)
      conditions.push({
        kind: 'vertical',
        legs: [
          [call, 1],
          [left, -1],
        ],
        constant: call.x - left.x,
      });
  });
  for (let at = 0; at < distinct.length - 1; at++) {
    conditions.push(belowChord('butterfly', distinct[at], distinct[at - 1], distinct[at + 1]));
  }
  return conditions;
}

/** The hull starts from the underlying, which it leaves out, and is flat after its last call. */
function lowerHull(calls: readonly Call[]): Call[] {
  const hull: Call[] = [];
  for (const call of calls.toSorted((a, b) => a.x - b.x || a.mid - b.mid)) {
    if (call.mid >= (hull.at(-1)?.mid ?? 1)) continue;
    while (hull.length > 0 && costOf(belowChord('butterfly', hull.at(-1)!, hull.at(-2), call)) < 0)
      hull.pop();
    hull.push(call);
  }
  return hull;
}

/** For each call that later expiries undercut, the portfolio that undercuts it most. */
export function calendarBreaches(smiles: readonly (readonly Call[])[]): Condition[] {
  const breaches: Condition[] = [];
  let hull: Call[] = [];
  for (const smile of smiles.toReversed()) {
    hull = lowerHull([...hull, ...smile]);
    const strikes = hull.map(({ x }) => x);
    for (const call of smile) {
      const at = call.x >= strikes[0] ? placeOf(strikes, call.x) : -1;
      const condition = belowChord('calendar', call, hull[at], hull[at + 1]);
      const isLater = condition.legs.some(([leg]) => leg.quote.expiry > call.quote.expiry);
      if (isLater && costOf(condition) < -TOLERANCE) breaches.push(condition);
    }
  }
  return breaches;
}
