import { refuse } from '@kolmo/kernel/errors';

/** One value a session. NaN stands for none. */
export type Series = ArrayLike<number>;
/** One series an asset, all on the same sessions. */
export type Panel = readonly Series[];

export const seriesOf = (length: number, valueAt: (session: number) => number): Float64Array =>
  new Float64Array(length).map((_, session) => valueAt(session));

/** The number of sessions, which all the panels' series must share, as they must their assets. */
export function sessionsIn(panels: Readonly<Record<string, Panel>>): number {
  const [[firstName, first]] = Object.entries(panels);
  const sessions = first[0]?.length;
  if (!(sessions > 0)) refuse(firstName, 'must hold a list of values for each asset');
  for (const [name, panel] of Object.entries(panels)) {
    if (panel.length !== first.length || panel.some(({ length }) => length !== sessions)) {
      refuse(name, `must have ${first.length} assets with ${sessions} sessions each`);
    }
  }
  return sessions;
}

export function checkPrices(prices: Series, field: string): void {
  for (let session = 0; session < prices.length; session++) {
    const price = prices[session];
    if (!Number.isNaN(price) && !(price > 0 && price < Infinity)) {
      refuse(`${field}[${session}]`, `must be a positive price, or NaN for none, got ${price}`);
    }
  }
}
