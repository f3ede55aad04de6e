// What `calibrate` takes, and its checks.
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { InputError, type RunOptions } from '@kolmo/kernel';
import { marketSchema, validate, type Chain, type Market } from '@kolmo/market';
import * as z from 'zod';
import { LOSSES, type Loss } from './loss.js';
import type { CalibrationModel } from './model.js';
import { calibrationModels } from './models/index.js';
import { chainOf, type LeftOutQuote, type Quote } from './quotes.js';
import type { SearchSettings } from './search-box.js';
import { CHAIN_SELECTION, selectQuotes, type Selection, type UsedQuote, type Weights } from './selection.js';

export interface CalibrationRequest<Name extends string = string>
  extends
    SearchSettings<Name>,
    Selection,
    Pick<RunOptions, 'device' | 'threads' | 'executor' | 'signal' | 'onProgress'> {
  readonly quotes: Chain | readonly Quote[];
  /** Needed with a list of quotes. A chain brings its own forwards. */
  readonly market?: Market | undefined;
  /** Default `volatility`. */
  readonly loss?: Loss | undefined;
  readonly weights?: Weights | undefined;
  /** Of the model on all quotes. Default 500. */
  readonly maxEvaluations?: number | undefined;
}

const perParameter = (each: z.ZodType): z.ZodType => z.record(z.string(), each).optional();
const unchecked = z.unknown().optional();

const requestSchema = z.strictObject({
  model: unchecked,
  quotes: z.custom(
    (quotes) => Array.isArray(quotes) || Array.isArray((quotes as Partial<Chain> | undefined)?.quotes),
    'must be a chain or a list of quotes',
  ),
  market: marketSchema.optional(),
  loss: z.enum(LOSSES).optional(),
  weights: z
    .custom(
      (weights) =>
        weights === 'equal' || weights === 'spread' || Array.isArray(weights) || ArrayBuffer.isView(weights),
      'must be "equal", "spread" or one number per quote',
    )
    .optional(),
  start: perParameter(z.number()),
  bounds: perParameter(z.tuple([z.number(), z.number()])),
  fixed: perParameter(z.number()),
  minExpiry: z.number().nonnegative().optional(),
  maxExpiry: z.number().positive().optional(),
  outOfTheMoney: z.literal([true, false, 'preferred']).optional(),
  maxEvaluations: z.int().positive().optional(),
  device: unchecked,
  threads: unchecked,
  executor: unchecked,
  signal: unchecked,
  onProgress: unchecked,
});

/** Checks the request, and gives the model that it names. */
export function checkedModel(request: CalibrationRequest & { readonly model: unknown }): CalibrationModel {
  validate(requestSchema, request);
  const { model } = request;
  if (typeof (model as Partial<CalibrationModel> | undefined)?.pricer === 'function')
    return model as CalibrationModel;
  const names = Object.keys(calibrationModels);
  if (names.includes(model as string)) return calibrationModels[model as keyof typeof calibrationModels];
  const hint = typeof model === 'string' ? didYouMean(model, names) : '';
  const message = `model must be ${list(names.map(quote), Infinity)}, got ${quote(model)}. ${hint}`;
  throw new InputError(message.trim(), { field: 'model' });
}

function checkWeights(weights: ArrayLike<number>, count: number): void {
  const place = { field: 'weights' };
  if (weights.length !== count) {
    throw new InputError(
      `weights must have one entry for each of the ${count} quotes, got ${weights.length}.`,
      place,
    );
  }
  const bad = Array.from(weights).findIndex((weight) => !(Number.isFinite(weight) && weight >= 0));
  if (bad >= 0)
    throw new InputError(`weights[${bad}] must be a number from 0 up, got ${quote(weights[bad])}.`, place);
}

export function requestedQuotes(
  request: CalibrationRequest,
  options: RunOptions,
): Promise<{ used: UsedQuote[]; rejected: LeftOutQuote[] }> {
  const { quotes, market, weights = 'equal' } = request;
  const isChain = 'quotes' in quotes;
  if (isChain && market) {
    throw new InputError('A chain brings its own market. Give the spot and rates to readChain.', {
      field: 'market',
    });
  }
  if (weights === 'spread' && (request.loss ?? 'volatility') !== 'volatility') {
    throw new InputError('weights "spread" are in volatility, so they need that loss.', { field: 'weights' });
  }
  const chain = isChain ? quotes : chainOf(quotes, market);
  const usual = isChain ? CHAIN_SELECTION : {};
  const selection = {
    minExpiry: request.minExpiry ?? usual.minExpiry,
    maxExpiry: request.maxExpiry,
    outOfTheMoney: request.outOfTheMoney ?? usual.outOfTheMoney,
  };
  if (typeof weights === 'string')
    return selectQuotes(chain, selection, weights === 'spread' ? weights : () => 1, options);
  checkWeights(weights, (isChain ? quotes.quotes : quotes).length);
  return selectQuotes(chain, selection, (at) => weights[isChain ? at : chain.quotes[at].line - 1], options);
}
