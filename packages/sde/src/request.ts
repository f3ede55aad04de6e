// What every simulation is asked: the fields, their defaults and their checks.
import type { RunOptions } from '@kolmo/kernel';
import { dividendMarketSchema, type Market } from '@kolmo/market';
import * as z from 'zod';
import { LIMITS } from './limits.js';
import { type Model, modelSchema } from './models/index.js';
import { type SchemeName, schemeSchema } from './schemes/index.js';

export const DEFAULT_SEED = 1;

export interface SimulationRequest extends RunOptions {
  readonly model: Model;
  readonly market: Market;
  readonly paths?: number | undefined;
  /** In all, rounded up to a whole number between observation dates. Exact schemes take one per date. */
  readonly steps?: number | undefined;
  /** By default the model's most accurate one. */
  readonly scheme?: SchemeName | undefined;
  readonly seed?: number | undefined;
}

export const settingFields = {
  paths: z.int().min(2).max(LIMITS.paths).optional(),
  steps: z.int().min(1).max(LIMITS.steps).optional(),
  scheme: schemeSchema.optional(),
  seed: z.int().optional(),
};

type RunFields = { [Name in keyof RunOptions]-?: z.ZodOptional<z.ZodType<RunOptions[Name]>> };

/** The kernel checks their values. They are listed so that a misspelt field is refused. */
export const runFields: RunFields = {
  device: z.any().optional(),
  precision: z.any().optional(),
  threads: z.any().optional(),
  executor: z.any().optional(),
  signal: z.any().optional(),
  onProgress: z.any().optional(),
};

export const modelFields = { model: modelSchema, market: dividendMarketSchema };

export function runOptionsOf(request: RunOptions): RunOptions {
  const { device, precision, threads, executor, signal, onProgress } = request;
  return { device, precision, threads, executor, signal, onProgress };
}

export const NOT_FINITE_ADVICE =
  'Look for a root or logarithm of a negative number, or a division by zero: a state can leave its range ' +
  'between steps, so write sqrt(max(v, 0)) for sqrt(v). If the model is stiff, take more steps.';
