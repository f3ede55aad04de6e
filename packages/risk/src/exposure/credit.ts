// From a credit spread to the share of a claim that defaults in a period are expected to take.
import { refuse } from '@kolmo/kernel/errors';
import { type Dating, timeSchema, yearsTo, zeroRate } from '@kolmo/market';
import * as z from 'zod';
import type { Period } from './periods.js';
import type { Credit } from './types.js';

const USUAL_RECOVERY = 0.4;
const spread = z
  .number()
  .nonnegative()
  .max(0.5, 'must be a decimal of at most 0.5 (120 basis points is 0.012)');

export const creditSchema: z.ZodType<Credit> = z.strictObject({
  spread: z.union([
    spread,
    z.strictObject({ times: z.array(timeSchema).min(1).max(1000), spreads: z.array(spread).min(1) }),
  ]),
  recovery: z.number().nonnegative().lt(1, 'must be a share below 1, such as 0.4').optional(),
});

export type ExpectedLoss = (period: Period) => number;

/** The chance of surviving to t is exp(-spread(t) t / (1 - recovery)), as in the Basel formula for CVA. */
export function expectedLoss(
  { spread: given, recovery = USUAL_RECOVERY }: Credit,
  dating: Dating,
  field: string,
): ExpectedLoss {
  const curve =
    typeof given === 'number'
      ? given
      : { times: given.times.map((time) => yearsTo(dating, time)), rates: given.spreads };
  if (typeof curve === 'object') {
    const { times, rates } = curve;
    if (times.length !== rates.length)
      refuse(
        `${field}.spread.spreads`,
        `must have one entry for each of the ${times.length} times, got ${rates.length}`,
      );
    if (times.some((time, k) => k > 0 && time <= times[k - 1]))
      refuse(`${field}.spread.times`, 'must increase');
  }
  const survival = (time: number): number => Math.exp((-zeroRate(curve, time) * time) / (1 - recovery));
  // Basel's formula also counts no default where the spreads fall so fast that survival would rise.
  return ({ start, end }) => (1 - recovery) * Math.max(survival(start) - survival(end), 0);
}
