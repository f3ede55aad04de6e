// Checks an exposure request, and fills in its defaults.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { type Market, marketSchema, timeSchema, validate, yearsTo } from '@kolmo/market';
import { LIMITS, shortRateModelSchema } from '@kolmo/sde';
import { correlationSchema, DEFAULT_SEED, makesOwnCurve, marketFor } from '@kolmo/sde/engine';
import * as z from 'zod';
import { creditSchema, type ExpectedLoss, expectedLoss } from './credit.js';
import type { Credit, ExposureRequest, ExposureTrade, PathTrade } from './types.js';

const MOST = { paths: 10_000_000, times: 2000, trades: 1_000_000, heldValues: 200_000_000 };
const UNNAMED = 'counterparty';

/** All of a request but its trades and assets. */
export const exposureFields = {
  correlation: correlationSchema.optional(),
  rateModel: shortRateModelSchema.optional(),
  credit: z.union([creditSchema, z.record(z.string(), creditSchema)]).optional(),
  ownCredit: creditSchema.optional(),
  times: z.array(timeSchema).min(1).max(MOST.times).optional(),
  confidence: z.number().min(0.5).lt(1, 'must be below 1, such as 0.95').optional(),
  paths: z.int().min(100).max(MOST.paths).optional(),
  seed: z.int().optional(),
  standInTolerance: z.number().positive().optional(),
};

const schema = z.strictObject({
  ...exposureFields,
  trades: z
    .array(z.looseObject({ id: z.string(), counterparty: z.string().optional() }))
    .min(1)
    .max(MOST.trades),
  market: z.any().optional(),
  assets: z
    .record(
      z.string(),
      z.strictObject({ volatility: z.number().nonnegative().max(5), dividendYield: z.any().optional() }),
    )
    .optional(),
});

export interface Held {
  readonly trade: ExposureTrade;
  /** Its place in the request. */
  readonly index: number;
  readonly maturity: number;
}

export interface NettingSet {
  readonly name: string;
  readonly held: readonly Held[];
  readonly loss: ExpectedLoss | undefined;
}

export interface Checked extends Pick<ExposureRequest, 'correlation' | 'rateModel' | 'standInTolerance'> {
  readonly sets: readonly NettingSet[];
  readonly market: Market;
  readonly assets: NonNullable<ExposureRequest['assets']>;
  readonly ownLoss: ExpectedLoss | undefined;
  readonly times: readonly number[] | undefined;
  readonly confidence: number;
  readonly paths: number;
  readonly seed: number;
}

export const isPathTrade = (trade: ExposureTrade): trade is PathTrade => 'follow' in trade;

function maturityOf(trade: ExposureTrade, index: number): number {
  const inputs = isPathTrade(trade) ? [] : Object.values(trade.inputs ?? {});
  const expiries = inputs.flatMap((input) => (typeof input === 'object' && input?.decays ? input.value : []));
  const maturity = trade.maturity ?? (expiries.length > 0 ? Math.max(...expiries) : undefined);
  if (typeof maturity === 'number' && maturity >= 0 && maturity <= LIMITS.horizon) return maturity;
  const unless = maturity === undefined ? ', unless an input decays' : '';
  return refuse(
    `trades[${index}].maturity`,
    `must be from 0 to ${LIMITS.horizon} years${unless}, got ${quote(maturity)}`,
  );
}

const isOneCredit = (credit: object): credit is Credit => creditSchema.safeParse(credit).success;

function lossOn(name: string, { credit }: ExposureRequest, market: Market): ExpectedLoss | undefined {
  if (!credit) return undefined;
  if (isOneCredit(credit)) return expectedLoss(credit, market, 'credit');
  if (Object.hasOwn(credit, name)) return expectedLoss(credit[name], market, `credit.${name}`);
  const names = Object.keys(credit);
  const hint = didYouMean(name, names) || `It has ${list(names.map(quote)) || 'none'}`;
  return refuse('credit', `must have an entry for ${quote(name)}. ${hint.replace(/\.$/, '')}`);
}

function nettingSets(request: ExposureRequest, market: Market): NettingSet[] {
  const byName = new Map<string, Held[]>();
  request.trades.forEach((trade, index) => {
    const [name, held] = [
      trade.counterparty ?? UNNAMED,
      { trade, index, maturity: maturityOf(trade, index) },
    ];
    if (!byName.get(name)?.push(held)) byName.set(name, [held]);
  });
  return [...byName].map(([name, held]) => ({ name, held, loss: lossOn(name, request, market) }));
}

export function checkExposure(request: ExposureRequest): Checked {
  const { trades: _, credit: __, ownCredit, times, assets = {}, ...settings } = validate(schema, request);
  const { confidence = 0.95, paths = 10_000, seed = DEFAULT_SEED, rateModel } = settings;
  const market = validate(marketSchema, marketFor(rateModel, settings.market), 'market');
  if (makesOwnCurve(rateModel?.type) && Object.keys(assets).length > 0)
    throw new InputError(
      "The model of rates must be hull-white or g2 beside assets, which grow at the market's curve.",
      { field: 'rateModel' },
    );
  const sets = nettingSets(request, market);
  const columns =
    2 * sets.length + 4 * Object.keys(assets).length + request.trades.filter(isPathTrade).length;
  if (paths * columns > MOST.heldValues)
    refuse(
      'paths',
      `must be at most ${Math.floor(MOST.heldValues / columns)} for this many counterparties, assets and trades, got ${paths}`,
    );
  return {
    ...settings,
    sets,
    market,
    assets,
    ownLoss: ownCredit && expectedLoss(ownCredit, market, 'ownCredit'),
    times: times?.map((time) => yearsTo(market, time)),
    confidence,
    paths,
    seed,
  };
}
