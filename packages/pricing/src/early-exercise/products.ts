// Options that may be exercised early.
import { timeSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import { checkRemembered, type Remembered, rememberedFields } from '../products/remembered.js';
import { checkSchedule, checkTerms, type OptionTerms, type Schedule } from '../products/terms.js';
import { scheduleSchema, termFields } from '../products/terms.js';

/** May be exercised at any time from today to expiry. */
export interface American extends OptionTerms, Remembered {
  readonly type: 'american';
}

/** May be exercised at each of `exerciseTimes`, and at expiry. */
export interface Bermudan extends OptionTerms, Remembered {
  readonly type: 'bermudan';
  /** With a list, `expiry` may be left out of the input, and is then the last of them. */
  readonly exerciseTimes: Schedule;
}

export const americanSchema = z
  .strictObject({ type: z.literal('american'), ...termFields, ...rememberedFields })
  .superRefine(checkTerms)
  .superRefine(checkRemembered);

export const bermudanSchema = z
  .strictObject({
    type: z.literal('bermudan'),
    ...termFields,
    ...rememberedFields,
    expiry: timeSchema.optional(),
    exerciseTimes: scheduleSchema,
  })
  .transform((terms, context): Bermudan => {
    const { exerciseTimes } = terms;
    const expiry = terms.expiry ?? (typeof exerciseTimes === 'number' ? undefined : exerciseTimes.at(-1));
    if (expiry === undefined) {
      context.addIssue({
        code: 'custom',
        path: ['expiry'],
        message: 'must be given when exerciseTimes is a count',
      });
      return z.NEVER;
    }
    const product = { ...terms, expiry };
    checkTerms(product, context);
    checkRemembered(product, context);
    checkSchedule('exerciseTimes', exerciseTimes, expiry, context);
    return product;
  });
