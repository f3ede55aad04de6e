// Each kind of file: its own schema, with the parts filled in that it leaves to a pricer or a solver.
import { bsdeSchema } from '@kolmo/bsde';
import { deepSchema, hedgeSchema } from '@kolmo/control/hedging';
import { galerkinSchema, kolmogorovSchema } from '@kolmo/pde';
import { greekChoiceSchema } from '@kolmo/pricing/engine';
import { impulseSchema, regressionSchema, storageSchema, switchingSchema } from '@kolmo/stopping';
import { LEARNERS } from '@kolmo/surrogates';
import type * as z from 'zod';
import { anyMethodSchema } from '../any-method.js';
import { backtestSchema } from '../backtest/job.js';
import { REPLACED } from '../learn/file.js';
import { settingsSchema } from '../learn/settings.js';
import { jobSchema } from '../price.js';
import { exposureSchema } from '../exposure/schema.js';
import { riskSchema } from '../risk/schema.js';
import { controlJobSchema } from '../solve/policy.js';
import { RUN_FIELDS } from '../solve/request.js';
import { tradesSchema } from '../trades/trades.js';
import { trainJobSchema } from '../train/pricing-job.js';
import { choicesOf, either, fieldsOf, type Json, jsonOf, optional, TEXT, withFields } from './json.js';
import { assetModel, dated, market, model, product, time, times } from './parts.js';

/** With `--curve` the job need not give the rate. */
const priceFields = (): Record<string, Json> => ({
  market: optional(market(), 'rate'),
  model: model(),
  product: product(),
  method: jsonOf(anyMethodSchema),
  greeks: jsonOf(greekChoiceSchema),
});

const price = (): Json => withFields(jsonOf(jobSchema), priceFields(), ['product']);

/** What the rows of a table share. They may give any field that is missing here. */
function sharedFields(): Record<string, Json> {
  const partly = (part: Json): Json => either(...choicesOf(part).map((one) => ({ ...one, required: [] })));
  return { market: optional(market(), 'rate'), model: partly(model()), product: partly(product()) };
}

const trades = (): Json => withFields(jsonOf(tradesSchema), sharedFields());

function portfolio(schema: z.ZodType): Json {
  const job = jsonOf(schema);
  const { underlyings } = fieldsOf(job);
  const { dividendYield, dividends } = fieldsOf(market());
  const each = withFields(underlyings.additionalProperties as Json, {
    model: model(),
    dividendYield,
    dividends,
  });
  return withFields(job, { ...sharedFields(), underlyings: { ...underlyings, additionalProperties: each } });
}

const risk = (): Json => portfolio(riskSchema);
const exposure = (): Json => portfolio(exposureSchema);

function train(): Json {
  const type: Json = { type: 'string', enum: [...Object.keys(LEARNERS), 'chebyshev'] };
  const learner = either(type, { type: 'object', properties: { type } });
  return withFields(jsonOf(trainJobSchema), { ...priceFields(), learner }, ['product']);
}

function learn(): Json {
  const settings = jsonOf(settingsSchema);
  const products = dated(fieldsOf(settings).product);
  const unused = Object.entries(priceFields()).filter(([name]) => REPLACED.includes(name));
  return either(withFields(settings, { ...Object.fromEntries(unused), product: products }), products);
}

function equation(schema: z.ZodType): Json {
  return withFields(jsonOf(schema), Object.fromEntries(RUN_FIELDS.map((name) => [name, undefined])), [
    'type',
  ]);
}

function switching(schema: z.ZodType): Json {
  const method = jsonOf(regressionSchema.omit({ steps: true, scheme: true, exerciseDates: true }));
  const fields = { model: assetModel(), market: market(), horizon: time(), times: times(), method };
  return withFields(jsonOf(schema), fields, ['market', 'times']);
}

function hedge(): Json {
  const { baseline, policy, paths, seed } = fieldsOf(jsonOf(controlJobSchema));
  const own = { type: { ...TEXT, const: 'hedge' }, model: assetModel(), method: jsonOf(deepSchema) };
  const baselines: Json = { type: 'object', additionalProperties: baseline };
  return withFields(jsonOf(hedgeSchema), { ...own, baselines, policy, paths, seed }, ['type']);
}

const solve = (): Json =>
  either(
    ...[bsdeSchema, kolmogorovSchema, galerkinSchema].map(equation),
    jsonOf(controlJobSchema),
    hedge(),
    ...[switchingSchema, storageSchema, impulseSchema].map(switching),
  );

function backtest(): Json {
  const job = jsonOf(backtestSchema);
  const { headlines, prices } = fieldsOf(job);
  const sources = { headlines: either(TEXT, headlines), prices: either(TEXT, prices) };
  return withFields(job, sources, Object.keys(sources));
}

/** `market` is the job of `price --trades`, and `product` the file of `learn --product`. */
export const KINDS = { price, market: trades, product: learn, train, solve, backtest, risk, exposure };
