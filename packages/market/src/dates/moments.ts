// Dates with an optional time of day, and the instants that they name in a time zone.
import { formatDay } from '@kolmo/io/dates';
import { quote } from '@kolmo/kernel/messages';
import { Temporal } from 'temporal-polyfill';
import { Refusal } from '../refusal.js';
import { type Day, MILLISECONDS_PER_DAY, parseDay } from './days.js';

export interface Moment {
  readonly day: Day;
  /** Milliseconds since midnight on the clock that was written. */
  readonly clock?: number | undefined;
  /** Milliseconds ahead of UTC. */
  readonly offset?: number | undefined;
  /** A name such as `America/New_York`. */
  readonly zone?: string | undefined;
}

const TIME_OF_DAY =
  /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))? ?(Z|UTC|[+-](?:0\d|1[0-4])(?::?[0-5]\d)?)? ?(?:\[([\w/+-]+)\]|([a-z]+\/[\w/+-]+))?$/i;

/** Reads `16:00`, `16:00:30.5`, `21:00Z`, `16:00-05:00`, `16:00 America/New_York` and `16:00[Europe/Paris]`. */
export function parseTimeOfDay(text: string): Omit<Moment, 'day'> | undefined {
  const parts = text.length < 100 ? TIME_OF_DAY.exec(text) : null;
  if (!parts) return undefined;
  const [, hours, minutes, seconds = '0', offset, bracketed, bare] = parts;
  const clock = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  return { clock, offset: offset ? parseOffset(offset) : undefined, zone: bracketed ?? bare };
}

function parseOffset(text: string): number {
  const [hours = 0, minutes = 0] = text.match(/\d\d/g)?.map(Number) ?? [];
  return (text.startsWith('-') ? -1 : 1) * (hours * 60 + minutes) * 60_000;
}

/** Reads YYYY-MM-DD, alone or with a time of day after `T` or a space. */
export function parseMoment(text: string): Moment | undefined {
  const day = parseDay(text.slice(0, 10));
  if (Number.isNaN(day)) return undefined;
  if (text.length === 10) return { day };
  const time = /[T ]/i.test(text[10]) ? parseTimeOfDay(text.slice(11)) : undefined;
  return time && { day, ...time };
}

/** Abbreviations are left out because they name several zones, or ignore summer time. */
export function isTimeZone(name: string): boolean {
  if (!/^(?:UTC|[a-z]+\/[\w/+-]+)$/i.test(name)) return false;
  try {
    offsetAt(0, name);
    return true;
  } catch {
    return false;
  }
}

/** How far the clocks of a zone are ahead of UTC at an instant, in milliseconds. */
export function offsetAt(instant: number, zone: string): number {
  const there = Temporal.Instant.fromEpochMilliseconds(Math.floor(instant)).toZonedDateTimeISO(zone);
  return there.offsetNanoseconds / 1e6;
}

/** The offset from UTC of a moment with a time of day, or nothing if neither it nor `homeZone` says. */
export function offsetOf({ day, clock = 0, offset, zone }: Moment, homeZone?: string): number | undefined {
  const name = zone ?? homeZone;
  if (zone !== undefined && !isTimeZone(zone)) {
    throw new Refusal(`must name a time zone such as "America/New_York", got ${quote(zone)}`);
  }
  if (name === undefined || (offset !== undefined && zone === undefined)) return offset;
  const wall = day * MILLISECONDS_PER_DAY + clock;
  // Clocks change at most once in two days, so the offsets a day before and a day after are the only candidates.
  const candidates = new Set([-1, 1].map((days) => offsetAt(wall + days * MILLISECONDS_PER_DAY, name)));
  const fitting = [...candidates].filter(
    (one) => one === (offset ?? one) && offsetAt(wall - one, name) === one,
  );
  if (fitting.length === 1) return fitting[0];
  const shown = `${new Date(wall).toISOString().slice(11, 16)} on ${formatDay(day)}`;
  throw new Refusal(
    fitting.length > 1
      ? `must carry an offset from UTC, because clocks in ${name} show that time twice: got ${shown}`
      : `must be a time that clocks in ${name} show${offset === undefined ? '' : ' at that offset'}, got ${shown}`,
  );
}
