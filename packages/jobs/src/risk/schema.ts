import type { FileParts } from '@kolmo/io';
import { timeSchema } from '@kolmo/market';
import { MOST_SCENARIOS } from '@kolmo/risk';
import * as z from 'zod';
import { anyMethodSchema } from '../any-method.js';

const name = z.string().min(1);
const fields = z.looseObject({});
const shock = z.enum(['relative', 'absolute', 'log']);
const columns = z.record(z.string(), z.string().nullable());

const underlyingSchema = z
  .strictObject({
    spot: z.number().positive().optional(),
    volatility: z.number().nonnegative().max(5, 'must be a decimal, such as 0.25 for 25%').optional(),
    model: fields.optional(),
    dividendYield: z.union([z.number(), fields]).optional(),
    dividends: z.array(fields).optional(),
  })
  .refine(
    ({ volatility, model }) => volatility === undefined || !model,
    'must have a volatility or a model, not both',
  );

export const scenarioFileSchema = z.strictObject({
  file: name,
  sheet: name.optional(),
  shocks: z.union([shock, z.record(name, shock)]),
  columns: columns.optional(),
  ignoreOthers: z.boolean().optional(),
});

export const simulationSchema = z.strictObject({
  count: z.int().min(1).max(MOST_SCENARIOS),
  factors: z.record(
    name,
    z.strictObject({
      volatility: z.number().nonnegative(),
      shock: shock.optional(),
      drift: z.number().optional(),
    }),
  ),
  correlation: z.union([z.number(), z.array(z.array(z.number()))]).optional(),
  degreesOfFreedom: z.number().gt(2).optional(),
  seed: z.int().optional(),
});

/** A table of trades, and what its rows leave unsaid. */
export const tableSchema = z.strictObject({
  version: z.number().optional(),
  trades: z.union([name, z.strictObject({ file: name, sheet: name.optional() })]),
  columns: columns.optional(),
  market: fields.optional(),
  underlyings: z.record(name, underlyingSchema).optional(),
  model: fields.optional(),
  product: fields.optional(),
  method: anyMethodSchema.optional(),
});

export const riskSchema = tableSchema.extend({
  scenarios: z.union([scenarioFileSchema, simulationSchema]),
  unshocked: z.array(name).optional(),
  horizon: timeSchema,
  decay: z.boolean().optional(),
  confidence: z.number().optional(),
  standInTolerance: z.number().positive().optional(),
  repricing: z
    .strictObject({
      tolerance: z.number().nonnegative().optional(),
      mostScenarios: z.int().max(MOST_SCENARIOS).optional(),
    })
    .optional(),
  fullRevaluation: z.boolean().optional(),
});

export type TableJob = z.input<typeof tableSchema>;
export type RiskJob = z.input<typeof riskSchema>;
export type ScenarioFile = z.input<typeof scenarioFileSchema>;
export type Simulation = z.input<typeof simulationSchema>;

/** Where the files that a job names come from. */
export interface RiskFiles {
  read(name: string): Uint8Array | string | Promise<Uint8Array | string>;
  /** For scenarios, which may be too many to hold. By default they are read whole. */
  stream?(name: string): FileParts;
}
