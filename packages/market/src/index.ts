export type * from './chain/types.js';
export { type Compounding, type CurveInput, RATE_RANGE, type RateInput } from './curve-input.js';
export {
  forwardRate,
  instantaneousForward,
  type Interpolation,
  type Rate,
  shiftRate,
  type ZeroCurve,
  zeroRate,
} from './curves.js';
export { addTenor, adjustDate, isBusinessDay, type TenorOptions, yearFraction } from './dates/arithmetic.js';
export {
  type Calendar,
  calendarSchema,
  type Convention,
  prepareCalendar,
  type Weekday,
} from './dates/calendar.js';
export { type Dating, type Time, timeSchema, yearsTo } from './dates/clock.js';
export { DAY_COUNTS, type DayCount, dayCountSchema } from './dates/day-counts.js';
export {
  resolveTimes,
  timeFieldKind,
  type TimeSchedule,
  timeScheduleSchema,
  type WithTimes,
} from './dates/resolve-times.js';
export {
  ruleFields,
  schedule,
  type ScheduleOptions,
  type ScheduleRules,
  type Stub,
} from './dates/schedule.js';
export {
  assetCount,
  type CashDividend,
  discountFactor,
  dividendsOf,
  dividendValue,
  dividendYieldOf,
  forward,
  type Market,
  type RateMarket,
  spotOf,
} from './market.js';
export {
  type CashDividendInput,
  dividendMarketSchema,
  type MarketInput,
  marketSchema,
  rateMarketSchema,
  resolveMarket,
} from './market-input.js';
export { validate } from './validate.js';
export type * from './swaptions/types.js';
export { civilOf, MILLISECONDS_PER_DAY, weekdayOf } from './dates/days.js';
export { isTimeZone, offsetAt, parseTimeOfDay } from './dates/moments.js';
export { chainQuoteOf, isInTheMoney, marketOfQuotes } from './quotes.js';
