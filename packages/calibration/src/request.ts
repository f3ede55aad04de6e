// What a calibration takes, and its checks.
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import type { RunOptions } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { LOSSES, ROBUST_LOSSES, type Loss, type Robust } from './loss.js';
import type { CalibrationModel, ModelOf, PricerOptions, Smiles, Swaptions } from './model.js';
import { calibrationModels } from './models/index.js';
import type { Prior } from './objective.js';
import { OPTIMISERS, type Optimiser } from './optimisers.js';
import type { FittedQuote, OptionQuotes } from './quotes/options.js';
import type { FittedSwaption, SwaptionQuotes } from './quotes/swaptions.js';
import type { Calibration } from './result.js';
import type { Limits, PerParameter } from './space.js';

type BuiltIn = typeof calibrationModels;
export type ModelName = keyof BuiltIn;
export type ModelChoice = ModelName | CalibrationModel;

type Resolved<Given> = Given extends ModelName ? BuiltIn[Given] : Given;
type IfSwaptions<Given, Yes, No> = Resolved<Given> extends { fits: 'swaptions' } ? Yes : No;
export type NameOf<Given> = Given extends unknown
  ? Resolved<Given> extends { parameters: infer Ranges }
    ? keyof Ranges & string
    : string
  : never;
type BuiltBy<Given> =
  Resolved<Given> extends { build?(...values: never[]): infer Model } ? Model : Record<NameOf<Given>, number>;
export type QuotesFor<Given> = Given extends unknown
  ? IfSwaptions<Given, SwaptionQuotes, OptionQuotes>
  : never;
export type InstrumentsOf<Given> = Given extends unknown ? IfSwaptions<Given, Swaptions, Smiles> : never;
export type CalibrationOf<Given> = Given extends unknown
  ? Calibration<NameOf<Given>, BuiltBy<Given>, IfSwaptions<Given, FittedSwaption, FittedQuote>>
  : never;

export interface ProblemSettings<Name extends string = string> extends Limits<Name>, PricerOptions {
  /** By default `volatility` for options, and `relative-price` for swaptions. */
  readonly loss?: Loss | undefined;
  readonly robust?: Robust | undefined;
  readonly prior?: Prior<Name> | undefined;
}

export interface SolveOptions<Name extends string = string> extends Pick<RunOptions, 'onProgress'> {
  /** Parameters left out start from the prior's, or from values read off the quotes. */
  readonly start?: PerParameter<Name> | undefined;
  /** `auto` by default: Levenberg-Marquardt, from as many starts as the model needs. */
  readonly optimiser?: Optimiser | undefined;
  /** For each local search, 500. For one by values alone, 400 for each free parameter. */
  readonly maxEvaluations?: number | undefined;
  /** With `false`, a search by values alone is not finished by Levenberg-Marquardt. */
  readonly polish?: boolean | undefined;
  /** With `false`, a model's `check` is skipped. */
  readonly check?: boolean | undefined;
  readonly sensitivities?: boolean | undefined;
}

export type ProblemRequest<Given = ModelChoice> = { readonly model: Given } & QuotesFor<Given> &
  ProblemSettings<NameOf<Given>>;
export type CalibrationRequest<Given = ModelChoice> = ProblemRequest<Given> & SolveOptions<NameOf<Given>>;

const perParameter = (each: z.ZodType): z.ZodType => z.record(z.string(), each);
const unchecked = z.unknown().optional();

export const solveSchema = z.strictObject({
  start: perParameter(z.number()).optional(),
  optimiser: z
    .custom(
      (given) => typeof given === 'function' || OPTIMISERS.some((name) => name === given),
      `must be a function or one of ${OPTIMISERS.join(', ')}`,
    )
    .optional(),
  maxEvaluations: z.int().positive().max(1e8).optional(),
  polish: z.boolean().optional(),
  check: z.boolean().optional(),
  sensitivities: z.boolean().optional(),
  onProgress: unchecked,
});

export const problemSchema = z.strictObject({
  model: unchecked,
  quotes: unchecked,
  market: unchecked,
  conventions: unchecked,
  loss: z.enum(LOSSES).optional(),
  robust: z.strictObject({ type: z.enum(ROBUST_LOSSES), scale: z.number().positive() }).optional(),
  prior: z
    .strictObject({ parameters: perParameter(z.number()), strength: z.number().nonnegative() })
    .optional(),
  weights: z
    .custom(
      (weights) =>
        weights === 'equal' || weights === 'spread' || Array.isArray(weights) || ArrayBuffer.isView(weights),
      'must be "equal", "spread" or one number per quote',
    )
    .optional(),
  bounds: perParameter(z.tuple([z.number(), z.number()])).optional(),
  fixed: perParameter(z.number()).optional(),
  minExpiry: z.number().nonnegative().optional(),
  maxExpiry: z.number().positive().optional(),
  outOfTheMoney: z.literal([true, false, 'preferred']).optional(),
  seed: z.int().nonnegative().optional(),
  device: unchecked,
  threads: unchecked,
  executor: unchecked,
  signal: unchecked,
});

export const calibrationSchema = problemSchema.extend(solveSchema.shape);

const rangesSchema = perParameter(
  z
    .looseObject({ lower: z.number(), upper: z.number(), scale: z.number().positive() })
    .refine(({ lower, upper }) => lower <= upper, 'must have lower at most upper'),
);

/** A built-in model by its name, or the caller's own. */
export function calibrationModel(model: unknown): CalibrationModel {
  if (typeof (model as Partial<ModelOf<unknown>> | undefined)?.pricer === 'function') {
    validate(rangesSchema, (model as CalibrationModel).parameters, 'model.parameters');
    return model as CalibrationModel;
  }
  const names = Object.keys(calibrationModels);
  if (names.includes(model as string)) return calibrationModels[model as ModelName];
  const hint = typeof model === 'string' ? didYouMean(model, names) : '';
  const message = `model must be one of ${list(names.map(quote), Infinity)}, got ${quote(model)}. ${hint}`;
  throw new InputError(message.trim(), { field: 'model' });
}

/** What is learned before the quotes are seen cannot have parameters that depend on them. */
export function checkFixedShape(model: CalibrationModel): void {
  if (!('forQuotes' in model && model.forQuotes)) return;
  const message =
    "model takes its parameters from the quotes, and an inverse needs them beforehand. Give rough Bergomi its times, or 'flat'.";
  throw new InputError(message, { field: 'model' });
}

/** Refuses quotes and settings that are for the other kind of model. */
export function checkKind({ fits }: CalibrationModel, request: Readonly<Record<string, unknown>>): void {
  const { quotes, weights, loss = 'volatility' } = request;
  const holds = (field: string): boolean =>
    Array.isArray((quotes as Record<string, unknown> | undefined)?.[field]);
  if (fits === 'swaptions') {
    if (!holds('swaptions'))
      refuse('quotes', 'must be { quoting, swaptions } for this model, as in each day of readSwaptions');
    if (weights === 'spread') refuse('weights', 'cannot be "spread", because swaption quotes have none');
    if (request.outOfTheMoney !== undefined) refuse('outOfTheMoney', 'is for options, not swaptions');
    return;
  }
  if (holds('swaptions')) refuse('model', 'must be "hull-white" or "g2" to fit swaptions');
  if (!Array.isArray(quotes) && !holds('quotes')) refuse('quotes', 'must be a chain or a list of quotes');
  if (request.conventions !== undefined) refuse('conventions', 'are for swaptions, not options');
  if (weights === 'spread' && loss !== 'volatility')
    refuse('weights', '"spread" are in volatility, so they need that loss');
}
