// Implied volatility, one quote at a time or in batches, with a reason wherever there is none.
import { abs, add, and, column, defineKernel, div, eq, ge, gt, le, lt, max, mul, ne } from '@kolmo/kernel';
import { normalCdf, normalQuantile, not, or, run, select, sqrt, sub } from '@kolmo/kernel';
import type { Expr, Kernel, Runtime, Value } from '@kolmo/kernel';
import { cachedByShape, contractFormulas, obeysRules, ruleMessage, rulesOf } from './contract.js';
import { shapeOf, valueOrFault } from './contract.js';
import type { Columns, Contract, ContractFormulas, Fields, Shape } from './contract.js';
import { logGap, moneyness } from './formulas.js';
import { bachelierDeviation, blackDeviation, digitalBlackDeviations } from './inversion.js';
import { batchCall, faultNumber, inFloat64, refuse, rowEvaluator, rowOf, takeFaults } from './rows.js';
import type { BatchOptions, Fault, RejectedRow } from './rows.js';

export type OptionQuote = Contract & { readonly price: number };

export interface ImpliedVolatility {
  /** Infinity for a price that rounds to the most that the option can be worth. */
  readonly volatility: number;
  /** The price is the discounted intrinsic value, to rounding, so the volatility is 0. */
  readonly noTimeValue: boolean;
  /** A digital struck above the forward has its price at a second, higher volatility too. */
  readonly otherRoot?: number;
}

/** A price this close to a bound, relative to the numbers that make the bound, is on it. */
export const ROUNDING = 4 * Number.EPSILON;

/** Values are undiscounted. */
interface Inversion {
  /** The value at volatility 0. */
  readonly payoff: Expr;
  readonly lowest: Value;
  readonly highest: Value;
  /** How far rounding can move `payoff` and `lowest`. */
  readonly slack: Value;
  readonly isDetermined?: Expr;
  /** The roots, for rows strictly inside the bounds. */
  readonly solve: (isWanted: Expr) => readonly Expr[];
}

function vanillaInversion({ model }: Shape, contract: ContractFormulas, value: Expr): Inversion {
  const { intrinsic, lesser } = moneyness(contract);
  const size = max(abs(contract.forward), abs(contract.strike));
  const timeValue = sub(value, intrinsic);
  const bounds = {
    payoff: intrinsic,
    lowest: intrinsic,
    slack: select(gt(intrinsic, 0), mul(ROUNDING, size), 0),
  };
  if (model === 'bachelier') {
    return {
      ...bounds,
      highest: Infinity,
      solve: (wanted) => [bachelierDeviation(contract, timeValue, wanted)],
    };
  }
  const isInside = lt(timeValue, lesser);
  return {
    ...bounds,
    highest: add(intrinsic, lesser),
    solve: (wanted) => [
      select(isInside, blackDeviation(contract, timeValue, and(wanted, isInside)), Infinity),
    ],
  };
}

function digitalInversion({ model }: Shape, contract: ContractFormulas, value: Expr): Inversion {
  const money = moneyness(contract);
  const payoff = select(eq(money.gap, 0), 0.5, select(gt(money.intrinsic, 0), 1, 0));
  // The value runs from the payoff at volatility 0 to this extreme.
  const between = (extreme: Value): Omit<Inversion, 'solve'> => ({
    payoff,
    lowest: select(lt(payoff, extreme), payoff, extreme),
    highest: max(payoff, extreme),
    slack: mul(ROUNDING, payoff),
  });
  if (model === 'bachelier') {
    const solve = (): Expr[] => [abs(div(money.gap, normalQuantile(value)))];
    return { ...between(0.5), isDetermined: ne(money.gap, 0), solve };
  }
  const turn = normalCdf(mul(-1, contract.sign, sqrt(mul(2, logGap(money)))));
  const limit = select(gt(contract.sign, 0), 0, 1);
  return {
    ...between(select(lt(contract.forward, contract.strike), turn, limit)),
    solve: () => digitalBlackDeviations(contract, value),
  };
}

/** What follows the rules on single fields, in the order of the kernel's conditions. */
const FAULTS = ['expired', 'below-bound', 'above-bound', 'undetermined'] as const;

const kernelsOf = /* @__PURE__ */ cachedByShape((shape) => {
  const contract = contractFormulas(shape);
  const value = div(column('price'), contract.scale);
  const inversion = (shape.isDigital ? digitalInversion : vanillaInversion)(shape, contract, value);
  const { payoff, lowest, highest, slack } = inversion;
  const isPayoff = le(abs(sub(value, payoff)), slack);
  const isLive = gt(contract.expiry, 0);
  const conditions = [
    ...obeysRules(shape),
    or(isLive, isPayoff),
    or(ge(value, mul(lowest, 1 - ROUNDING)), isPayoff),
    le(value, mul(highest, 1 + ROUNDING)),
  ];
  const isWanted = and(not(isPayoff), ...conditions);
  const [root, other] = inversion.solve(isWanted).map((deviation) => div(deviation, sqrt(contract.expiry)));
  const found = select(isPayoff, 0, root);
  const isDetermined = and(
    ge(found, 0),
    ...(inversion.isDetermined ? [or(inversion.isDetermined, not(isLive))] : []),
  );
  const volatility = valueOrFault(found, [...conditions, isDetermined]);
  const outputs = { volatility, ...(other && { otherRoot: select(isWanted, other, NaN) }) };
  const inPrice = (bound: Value): Expr => mul(contract.scale, bound);
  return {
    solver: defineKernel({ outputs }) as Kernel<'volatility' | 'otherRoot', never>,
    bounds: defineKernel({
      outputs: { payoff: inPrice(payoff), low: inPrice(lowest), high: inPrice(highest) },
    }),
  };
});

const solverOf = /* @__PURE__ */ cachedByShape((shape) => rowEvaluator(kernelsOf(shape).solver, shape));
const boundsOf = /* @__PURE__ */ cachedByShape((shape) => rowEvaluator(kernelsOf(shape).bounds, shape));

/** Above this size a rate that puts a price out of bounds is more likely a percentage than a rate. */
const SUSPECT_RATE = 0.2;

export function likelyCause(
  { model, isDigital }: Shape,
  isBelow: boolean,
  input: Fields,
): [field: string, hint: string] {
  const field = ['rate', 'dividendYield'].find((name) => Math.abs(Number(input[name])) > SUSPECT_RATE);
  if (field) return [field, `If ${field} ${Number(input[field])} is a percentage, divide it by 100.`];
  if (isDigital) return ['price', 'Check that price and cash are in the same unit.'];
  if (!isBelow)
    return ['price', 'Check that the price is per unit of the underlying, in the currency of the strike.'];
  if (model === 'black-scholes' && !input.dividendYield && (input.right === 'call' || input.right === 1)) {
    return [
      'dividendYield',
      'If the asset pays dividends, give dividendYield, or give forward in place of spot.',
    ];
  }
  if (input.rate === undefined) return ['rate', 'If the price is discounted, give rate.'];
  return ['price', `Check the price, its unit and the ${model === 'black-scholes' ? 'rates' : 'forward'}.`];
}

/** The bound to seven digits, or to as many as tell it from the price. */
export function shown(bound: number, price: number): number {
  const short = Number(bound.toPrecision(7));
  return Math.sign(short - price) === Math.sign(bound - price) ? short : bound;
}

export const undetermined = (price: number): Fault => ({
  kind: 'undetermined',
  field: 'price',
  reason: `The price ${price} does not determine a volatility for this option.`,
});

export const expired = (payoff: number, price: number): Fault => ({
  kind: 'expired',
  field: 'expiry',
  reason: `At expiry 0 every volatility gives the payoff ${shown(payoff, price)}, but the price is ${price}.`,
});

function explain(shape: Shape, fault: number, input: Fields): Fault {
  const rules = rulesOf(shape);
  const rule = rules.at(fault);
  if (rule) return { kind: 'invalid', field: rule.field, reason: ruleMessage(rule, input[rule.field]) };
  const kind = FAULTS[fault - rules.length];
  const price = input.price as number;
  if (kind === 'undetermined') return undetermined(price);
  const [payoff, lowest, highest] = boundsOf(shape)(input);
  if (kind === 'expired') return expired(payoff, price);
  const isBelow = kind === 'below-bound';
  const [field, hint] = likelyCause(shape, isBelow, input);
  const bound = isBelow
    ? `below ${shown(lowest, price)}, the least`
    : `above ${shown(highest, price)}, the most`;
  return { kind, field, reason: `The price ${price} is ${bound} that any volatility gives. ${hint}` };
}

/** The volatility that reproduces a price, to rounding. Throws an `InputError` with the cause if none does. */
export function impliedVolatility(quote: OptionQuote): ImpliedVolatility {
  const input = quote as object as Fields;
  const shape = shapeOf(input, 'price');
  const roots = solverOf(shape)(input);
  const volatility = roots[0];
  if (volatility < 0) refuse(explain(shape, faultNumber(volatility), input));
  const noTimeValue = volatility === 0;
  return roots.length > 1 && roots[1] > 0
    ? { volatility, noTimeValue, otherRoot: roots[1] }
    : { volatility, noTimeValue };
}

export interface ImpliedVolatilities {
  /** 0 where there is no time value, and NaN in rejected rows. */
  readonly volatility: Float64Array;
  /** For lognormal digitals: the second root, or NaN. */
  readonly otherRoot?: Float64Array;
  readonly rejected: readonly RejectedRow[];
  readonly runtime: Runtime;
}

/** Inverts many quotes on any device. A bad row is listed in `rejected` and does not affect the others. */
export async function impliedVolatilities(
  quotes: Columns<OptionQuote>,
  options: BatchOptions = {},
): Promise<ImpliedVolatilities> {
  const batch = quotes as Fields;
  const shape = shapeOf(batch, 'price');
  const { outputs, runtime } = await run(
    kernelsOf(shape).solver,
    batchCall(batch, shape),
    inFloat64(options),
  );
  const rejected = takeFaults(outputs.volatility, (fault, row) => explain(shape, fault, rowOf(batch, row)));
  return { ...outputs, rejected, runtime };
}
