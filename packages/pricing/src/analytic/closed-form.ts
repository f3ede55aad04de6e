// Prices and Greeks in the Black, Black-Scholes and Bachelier models, one at a time or in batches.
import { column, defineKernel, formula, lt, mul, run, sqrt } from '@kolmo/kernel';
import type { Expr, Kernel, Runtime, Value } from '@kolmo/kernel';
import { cachedByShape, contractFormulas, obeysRules, ruleMessage, rulesOf } from './contract.js';
import { shapeOf, valueOrFault } from './contract.js';
import type { ClosedFormModel, Columns, Contract, Fields, ForwardContract } from './contract.js';
import type { Shape, SpotContract } from './contract.js';
import { bachelierSensitivities, blackSensitivities, reciprocal } from './formulas.js';
import { batchCall, faultNumber, inFloat64, refuse, rowEvaluator, rowOf, takeFaults } from './rows.js';
import type { BatchOptions, Fault, RejectedRow } from './rows.js';

/** Every Greek is per unit: vega per 1.00 of volatility, rho per 1.00 of rate and theta per year. */
export interface ClosedFormGreeks<Each = number> {
  /** In the spot for Black-Scholes, otherwise in the forward. So are `gamma` and `vanna`. */
  readonly delta: Each;
  readonly gamma: Each;
  readonly vega: Each;
  /** The change as time passes: minus the derivative in the expiry. */
  readonly theta: Each;
  /** With the spot held for Black-Scholes, otherwise with the forward held. */
  readonly rho: Each;
  /** The derivative of delta in the volatility. */
  readonly vanna: Each;
  /** The derivative of vega in the volatility. */
  readonly volga: Each;
}

export interface ClosedFormValue extends ClosedFormGreeks {
  readonly price: number;
}

interface Volatility {
  /** A decimal per square root of a year. In Bachelier's model, in the units of the forward. */
  readonly volatility: number;
}

function valueFormulas(shape: Shape): Record<keyof ClosedFormValue, Value> {
  const contract = contractFormulas(shape);
  const { forward, expiry, rate, carry, growth, scale } = contract;
  const volatility = column('volatility');
  const deviation = mul(volatility, sqrt(expiry));
  const sensitivities = shape.model === 'bachelier' ? bachelierSensitivities : blackSensitivities;
  const undiscounted = sensitivities({ ...contract, deviation }, shape.isDigital);
  const scope = {
    ...undiscounted,
    forward,
    expiry,
    rate,
    carry,
    growth,
    volatility,
    u: reciprocal(deviation),
  };
  const of = (text: string): Expr => mul(scale, formula(text, scope));
  const price = of('value');
  return {
    price: valueOrFault(price, [...obeysRules(shape), lt(price, Infinity)]),
    delta: of('dF * growth'),
    gamma: of('dFF * growth^2'),
    vega: of('ds * sqrt(expiry)'),
    theta: of('rate * value - carry * forward * dF - 0.5 * volatility^2 * u * ds'),
    rho: of(shape.model === 'black-scholes' ? 'expiry * (forward * dF - value)' : '-expiry * value'),
    vanna: of('dFs * growth * sqrt(expiry)'),
    volga: of('dss * expiry'),
  };
}

const fullKernel = /* @__PURE__ */ cachedByShape((shape) => defineKernel({ outputs: valueFormulas(shape) }));
const evaluator = /* @__PURE__ */ cachedByShape((shape) => rowEvaluator(fullKernel(shape), shape));
const priceKernel = /* @__PURE__ */ cachedByShape((shape) =>
  defineKernel({ outputs: { price: valueFormulas(shape).price } }),
);

function explain(shape: Shape, fault: number, input: Fields): Fault {
  const rule = rulesOf(shape).at(fault);
  if (rule) return { kind: 'invalid', field: rule.field, reason: ruleMessage(rule, input[rule.field]) };
  return { kind: 'invalid', field: 'expiry', reason: 'The price overflows. Check expiry and the rates.' };
}

function valueOf(model: ClosedFormModel, option: object): ClosedFormValue {
  const input = option as Fields;
  const shape = shapeOf(input, 'volatility', model);
  const x = evaluator(shape)(input);
  if (x[0] < 0) refuse(explain(shape, faultNumber(x[0]), input));
  return {
    price: x[0],
    delta: x[1],
    gamma: x[2],
    vega: x[3],
    theta: x[4],
    rho: x[5],
    vanna: x[6],
    volga: x[7],
  };
}

/** A European or digital option on a lognormal spot with a continuous yield. */
export const blackScholes = (option: SpotContract & Volatility): ClosedFormValue =>
  valueOf('black-scholes', option);

/** A European or digital option on a lognormal forward. */
export const black = (option: ForwardContract & Volatility): ClosedFormValue => valueOf('black', option);

/** A European or digital option on a normal forward, which may be negative, as may the strike. */
export const bachelier = (option: ForwardContract & Volatility): ClosedFormValue =>
  valueOf('bachelier', option);

export interface ClosedFormPrices {
  /** NaN in rejected rows, as is every Greek. */
  readonly price: Float64Array;
  /** Present if asked for. */
  readonly greeks?: ClosedFormGreeks<Float64Array>;
  readonly rejected: readonly RejectedRow[];
  readonly runtime: Runtime;
}

/** Prices many options on any device. A bad row is listed in `rejected` and does not affect the others. */
export async function closedFormPrices(
  options: Columns<Contract & Volatility>,
  { greeks: wantsGreeks, ...runOptions }: BatchOptions & { readonly greeks?: boolean } = {},
): Promise<ClosedFormPrices> {
  const batch = options as Fields;
  const shape = shapeOf(batch, 'volatility');
  const kernel = (wantsGreeks ? fullKernel : priceKernel)(shape) as Kernel<keyof ClosedFormValue, never>;
  const { outputs, runtime } = await run(kernel, batchCall(batch, shape), inFloat64(runOptions));
  const { price, ...greeks } = outputs;
  const rejected = takeFaults(price, (fault, row) => explain(shape, fault, rowOf(batch, row)));
  for (const greek of Object.values(greeks)) for (const { row } of rejected) greek[row] = NaN;
  return { price, ...(wantsGreeks && { greeks }), rejected, runtime };
}
