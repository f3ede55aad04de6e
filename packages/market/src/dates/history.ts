// A trade that has begun may keep its passed dates in a list, if it also says what happened on them.
import { quote } from '@kolmo/kernel/messages';
import { Refusal } from '../refusal.js';
import type { Clock } from './clock.js';

/** By the type of the product: its list, and the field that sums up the dates that have passed. */
const HISTORIES = new Map([
  ['asian', { list: 'fixings', field: 'pastFixings' }],
  ['barrier', { list: 'monitoring', field: 'touched' }],
  ['lookback', { list: 'monitoring', field: 'extreme' }],
  ['autocallable', { list: 'monitoring', field: 'knockedIn' }],
]);

/** Of a list, a schedule or a single date. */
const lastOf = (dates: unknown): unknown =>
  Array.isArray(dates) ? dates.at(-1) : ((dates as { end?: unknown }).end ?? dates);

/** The years to a date of a list, or -Infinity if it has passed and the product says what happened. */
export function yearsInList(
  terms: Readonly<Record<string, unknown>>,
  list: string,
  clock: Clock,
  time: string,
): number {
  if (clock.years(time, 'Act/365F') >= 0) return clock.ahead(time);
  // An option that still exists was not exercised. Its last date must be to come.
  if (list === 'exerciseTimes' && time !== lastOf(terms.exerciseTimes)) return -Infinity;
  const history = HISTORIES.get(terms.type as string);
  if (history?.list !== list) return clock.ahead(time);
  if (terms[history.field] !== undefined) return -Infinity;
  throw new Refusal(`has got a date that has passed, ${quote(time)}, so the product needs ${history.field}`);
}

export function withoutPast(
  terms: Readonly<Record<string, unknown>>,
  times: readonly unknown[],
): readonly unknown[] {
  const ahead = times.filter((time) => time !== -Infinity);
  const passed = times.length - ahead.length;
  const { length, count = length } = (terms.pastFixings ?? {}) as { length?: unknown; count?: unknown };
  if (passed === 0 || typeof count !== 'number' || count === passed) return ahead;
  throw new Refusal(
    `has got ${passed} dates that have passed, but pastFixings has ${count}. Today's is still to come`,
  );
}
