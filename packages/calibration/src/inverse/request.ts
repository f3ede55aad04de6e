// What training an inverse takes, and its checks.
import type { RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { checkOrder, type HistoryDay, type Without } from '../history.js';
import { problemSchema, type ModelChoice, type ProblemRequest } from '../request.js';
import { GENERATORS, type Generator } from './generators.js';

export type TrainingDay<Given = ModelChoice> = HistoryDay<Given> & {
  /** The day's fit, if you have it. */
  readonly parameters?: Readonly<Record<string, number>> | undefined;
};

export interface InverseSettings extends Pick<RunOptions, 'onProgress'> {
  /** Days after this one are not looked at. */
  readonly until?: string | undefined;
  /** A length such as `1Y`: only that much of the history is used. By default all of it. */
  readonly window?: string | undefined;
  /** Default `normal`. */
  readonly generator?: Generator | undefined;
  /** Simulated days to learn from. By default 500 for each free parameter, and 500 more. */
  readonly samples?: number | undefined;
  /** The most by which a draw is stretched away from the history's mean. Default 2.5. */
  readonly widening?: number | undefined;
  /** The widths of the hidden layers. */
  readonly hidden?: readonly number[] | undefined;
  /** Of Adam. By default 4 for each sample. */
  readonly steps?: number | undefined;
}

export type InverseRequest<Given = ModelChoice> = {
  readonly model: Given;
  /** Oldest first. */
  readonly days: readonly TrainingDay<Given>[];
} & Without<ProblemRequest<Given>, 'quotes' | 'market' | 'prior'> &
  InverseSettings;

export const dateSchema = z.iso.date('must be a date such as 2027-01-31');
export const lengthSchema = z.string().regex(/^[1-9]\d{0,3}[DWMY]$/i, 'must be a length such as 2M or 1Y');

export const inverseSchema = problemSchema.omit({ quotes: true, market: true, prior: true }).extend({
  days: z.array(z.looseObject({ date: dateSchema.optional() })).min(1),
  until: dateSchema.optional(),
  window: lengthSchema.optional(),
  generator: z.enum(GENERATORS).optional(),
  samples: z.int().min(100).max(200_000).optional(),
  widening: z.number().min(1).max(10).optional(),
  hidden: z.array(z.int().min(1).max(1024)).min(1).max(16).optional(),
  steps: z.int().min(1).max(10_000_000).optional(),
  onProgress: z.unknown().optional(),
});

export function checkDates(days: readonly { readonly date?: string | undefined }[]): void {
  const undated = days.findIndex(({ date }) => date === undefined);
  if (undated >= 0) refuse(`days.${undated}`, 'needs a date');
  checkOrder(days);
}
