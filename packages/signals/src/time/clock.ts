// When a text could first be known, and when a session closed. Wherever there is doubt, texts are taken as late
// and closes as early as they could be, so that doubt never becomes look-ahead.
import type { DateTime } from '@kolmo/io';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import {
  civilOf,
  isTimeZone,
  MILLISECONDS_PER_DAY as DAY,
  offsetAt,
  parseTimeOfDay,
  weekdayOf,
} from '@kolmo/market';

const HOUR = 3_600_000;
const NEW_YORK = 'America/New_York';

/** Abbreviations with one meaning. CST, IST and BST each have several. */
const ZONES: Readonly<Record<string, string>> = {
  ET: NEW_YORK,
  CT: 'America/Chicago',
  PT: 'America/Los_Angeles',
  EST: '-05:00',
  EDT: '-04:00',
  CDT: '-05:00',
  PST: '-08:00',
  PDT: '-07:00',
  CET: '+01:00',
  CEST: '+02:00',
  JST: '+09:00',
  HKT: '+08:00',
};

/** Turns the time on a zone's clocks into an instant: the later one, on the nights when clocks change. */
function zoneClock(zone: string): (wall: number) => number {
  const fixed = parseTimeOfDay(`00:00 ${zone}`)?.offset;
  if (fixed !== undefined) return (wall) => wall - fixed;
  if (!isTimeZone(zone))
    refuse(
      'timeZone',
      `must be a name such as "${NEW_YORK}" or an offset such as "-05:00", got ${quote(zone)}`,
    );
  const offsets = new Map<number, number>();
  const offsetOn = (day: number): number => {
    if (!offsets.has(day)) offsets.set(day, offsetAt(day * DAY, zone));
    return offsets.get(day)!;
  };
  return (wall) => {
    const day = Math.floor(wall / DAY);
    const [before, after] = [offsetOn(day - 1), offsetOn(day + 2)];
    if (before === after) return wall - before;
    const [earlier, later] = [wall - Math.max(before, after), wall - Math.min(before, after)];
    const shows = (instant: number): boolean => instant + offsetAt(instant, zone) === wall;
    return shows(earlier) && !shows(later) ? earlier : later;
  };
}

/**
 * Gives the instant, in Unix milliseconds, by which something with that stamp was known. A bare date counts as the
 * end of its day, and so does midnight, which feeds write for a time they lack. `timeZone` serves stamps without one.
 */
export function knownTimes(timeZone?: string): (stamp: DateTime) => number {
  const clocks = new Map(timeZone === undefined ? [] : [[timeZone, zoneClock(timeZone)]]);
  return ({ day, seconds, zone = timeZone }) => {
    if (zone === undefined)
      refuse('timeZone', `is missing, and the times name no zone. Give one, such as "${NEW_YORK}" or "UTC"`);
    if (!clocks.has(zone)) clocks.set(zone, zoneClock(ZONES[zone] ?? zone));
    return clocks.get(zone)!(day * DAY + (seconds ? 1000 * seconds : DAY));
  };
}

export interface Exchange {
  readonly timeZone: string;
  /** The instant of the close on a day, which is counted from 1970-01-01. */
  closeOn(day: number): number;
  /** The day of the session that a price's stamp names. */
  dayOf(stamp: DateTime): number;
}

/** New York closes at 13:00 on the eves of Independence Day and Christmas, and the day after Thanksgiving. */
function isNewYorkHalfDay(day: number): boolean {
  const { month, dayOfMonth } = civilOf(day);
  const followsThanksgiving = month === 11 && weekdayOf(day) === 4 && dayOfMonth >= 23 && dayOfMonth <= 29;
  return followsThanksgiving || (month === 7 && dayOfMonth === 3) || (month === 12 && dayOfMonth === 24);
}

/** `close` is such as `16:00 America/New_York`. `earlyCloses` gives times such as `12:30` by YYYY-MM-DD. */
export function exchange(close: string, earlyCloses: Readonly<Record<string, string>> = {}): Exchange {
  const { clock, offset, zone = offset === 0 ? 'UTC' : '' } = parseTimeOfDay(close) ?? {};
  if (clock === undefined || !isTimeZone(zone)) {
    refuse(
      'close',
      `must be a time and a zone, such as "16:00 ${NEW_YORK}" or "23:59 UTC", got ${quote(close)}`,
    );
  }
  const early = new Map(
    Object.entries(earlyCloses).map(([date, text]) => {
      const [day, time] = [
        /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) / DAY : NaN,
        parseTimeOfDay(text),
      ];
      if (Number.isNaN(day) || !time || time.zone || time.offset !== undefined) {
        refuse(
          `earlyCloses.${date}`,
          `must be a YYYY-MM-DD date with a local time such as "12:30", got ${quote(text)}`,
        );
      }
      return [day, time.clock!];
    }),
  );
  const [instantAt, knownAt] = [zoneClock(zone), knownTimes(zone)];
  const isNewYork = /^(?:America\/New_York|US\/Eastern)$/i.test(zone);
  const usual = (day: number): number =>
    isNewYork && isNewYorkHalfDay(day) ? Math.min(clock, 13 * HOUR) : clock;
  return {
    timeZone: zone,
    closeOn: (day) => instantAt(day * DAY + (early.get(day) ?? usual(day))),
    dayOf(stamp) {
      if (!stamp.seconds || !stamp.zone) return stamp.day;
      const instant = knownAt(stamp);
      const beginning = (day: number): number => instantAt(day * DAY);
      return stamp.day + Number(instant >= beginning(stamp.day + 1)) - Number(instant < beginning(stamp.day));
    },
  };
}
