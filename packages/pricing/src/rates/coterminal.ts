// A Bermudan swaption as a choice among European ones, whose swaps all end together.
import type { Dating } from '@kolmo/market';
import {
  type Discount,
  type Exchange,
  type RateDetails,
  signOf,
  swapOver,
  swaptionPeriods,
} from './flows.js';
import { type BermudanSwaption, MOST_EXERCISES } from './products.js';
import { type Point, refuse, Timeline } from './timeline.js';

/** In years. A start that is only rolled to a business day is nearer to the expiry than this. */
const LONGEST_ROLL = 7 / 365;

function listedDates({ expiry, exerciseTimes }: BermudanSwaption, line: Timeline): Point[] {
  if (exerciseTimes === undefined) {
    if (expiry === undefined)
      refuse('expiry', 'must give the first exercise date, unless there are exerciseTimes');
    return [line.point(expiry, 'expiry')];
  }
  if (expiry !== undefined) refuse('expiry', 'must be left out when exerciseTimes is given');
  const dates = exerciseTimes.map((time, k) => line.point(time, `exerciseTimes[${k}]`));
  const k = dates.findIndex((date, i) => i > 0 && !(line.years(dates[i - 1]) < line.years(date)));
  if (k > 0)
    refuse(`exerciseTimes[${k}]`, `must be later than ${exerciseTimes[k - 1]}, got ${exerciseTimes[k]}`);
  return dates;
}

/** One exchange for each exercise date that has not passed. `details` are those of the first. */
export function coterminalsOf(
  swaption: BermudanSwaption,
  market: Dating,
  discount: Discount,
): { exchanges: Exchange[]; details: RateDetails } {
  const line = new Timeline(market, swaption.calendar);
  const listed = listedDates(swaption, line);
  const field = swaption.exerciseTimes ? 'exerciseTimes' : 'expiry';
  // With a list, the swap may have started before the first of its dates.
  const givenStart = swaption.exerciseTimes && (swaption.start ?? swaption.dates?.[0]);
  const periods = swaptionPeriods(
    swaption,
    givenStart === undefined ? listed[0] : line.point(givenStart, 'start'),
    line,
  );
  const notices = periods
    .slice(1)
    .map(({ start }) => line.businessDaysAfter(start, -(swaption.settlementDays ?? 0), 'settlementDays'));
  const all = swaption.exerciseTimes ? listed : [...listed, ...notices];
  if (
    !swaption.exerciseTimes &&
    swaption.settlementDays === undefined &&
    line.years(periods[0].start) - line.years(listed[0]) > LONGEST_ROLL
  ) {
    refuse(
      'exerciseTimes',
      `must list the exercise dates, since the swap starts (${periods[0].start}) after the expiry (${listed[0]})`,
    );
  }
  line.ahead(all.at(-1)!, field);
  const dates = all.filter((date) => !line.isBefore(date, line.today));
  if (dates.length > MOST_EXERCISES)
    refuse('every', `must make at most ${MOST_EXERCISES} exercise dates, got ${dates.length}`);

  const entered = dates.map((date) => periods.filter(({ start }) => !line.isBefore(start, date)));
  if (entered.at(-1)!.length === 0) {
    refuse(
      field,
      `must not be after the start of the last period (${periods.at(-1)!.start}), got ${dates.at(-1)}`,
    );
  }
  const { strike, details } = swapOver(entered[0], swaption.strike, line, discount);
  const exchanges = dates.map((date, k) => {
    const { cash, bond } = swapOver(entered[k], strike, line, discount);
    return { expiry: line.years(date), sign: signOf(swaption), cash, bond, strike };
  });
  return { exchanges, details };
}
