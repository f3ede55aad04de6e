// Schemas for the fields that several models and products share.
import * as z from 'zod';
import { LIMITS } from '../limits.js';

/** One number for all pairs, or a matrix in rows. */
export type Correlation = number | readonly (readonly number[])[];
/** Formula text, or a constant. */
export type Formula = string | number;

export const correlationCoefficient = z.number().min(-1).max(1);

export const correlationSchema = z.union([
  correlationCoefficient,
  z.array(z.array(z.number()).max(LIMITS.assets)).min(1).max(LIMITS.assets),
]);

export const formulaSchema = z.union([z.string(), z.number()]);

/** A record whose keys formulas can use as names. */
export function named<Entry extends z.ZodType>(entry: Entry): z.ZodRecord<z.ZodString, Entry> {
  return z.record(z.string(), entry).superRefine((record, context) => {
    const names = Object.keys(record);
    if (names.length > LIMITS.states) {
      const message = `must have at most ${LIMITS.states} entries, got ${names.length}`;
      context.addIssue({ code: 'custom', message });
    }
    for (const name of names.filter((key) => !/^[A-Za-z]\w*$/.test(key))) {
      const message = `must have names of letters, digits and _ that begin with a letter, got "${name.slice(0, 60)}"`;
      context.addIssue({ code: 'custom', message });
    }
  });
}

export const parametersSchema = named(z.union([z.number(), z.array(z.number()).min(1).max(LIMITS.assets)]));
