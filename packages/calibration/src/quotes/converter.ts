// Between the values of out-of-the-money options and their volatilities.
import { column, defineKernel, div, exp, formula, ge, lt, max, min, mul, normalPdf } from '@kolmo/kernel';
import { boundRun, select, sqrt } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions, RunResult } from '@kolmo/kernel';
import { bachelierDeviation, bachelierFormula, blackDeviation, blackFormula } from '@kolmo/pricing';
import { structureCache } from '@kolmo/sde/engine';

export type Unit = 'value' | 'volatility';
type Quoting = 'black' | 'bachelier';

/** A value that underflows counts as this, which keeps its volatility continuous. */
const LEAST_VALUE = 1e-300;

function conversionKernel(quoting: Quoting, to: Unit): Kernel<'result' | 'slope', never> {
  const [k, size, given] = ['moneyness', 'size', 'given'].map((name) => column(name));
  const root = sqrt(column('expiry'));
  const isBlack = quoting === 'black';
  const sign = select(ge(k, 0), 1, -1);
  const terms = isBlack ? { sign, forward: 1, strike: exp(k) } : { sign, forward: 0, strike: k };
  const vegaAt = (s: Expr): Expr =>
    mul(size, root, normalPdf(formula(isBlack ? 's / 2 - k / s' : 'k / s', { s, k })));
  if (to === 'value') {
    const deviation = mul(given, root);
    const value = (isBlack ? blackFormula : bachelierFormula)({ ...terms, deviation });
    return defineKernel({
      outputs: { result: mul(size, max(value, LEAST_VALUE)), slope: vegaAt(deviation) },
    });
  }
  const value = max(div(given, size), LEAST_VALUE);
  const isValid = lt(value, isBlack ? min(terms.strike, 1) : Infinity);
  const s = select(isValid, (isBlack ? blackDeviation : bachelierDeviation)(terms, value, isValid), NaN);
  const slope = select(lt(given, LEAST_VALUE), 0, div(1, vegaAt(s)));
  return defineKernel({ outputs: { result: div(s, root), slope } });
}

const kernels = /* @__PURE__ */ structureCache<ReturnType<typeof conversionKernel>>();

/** Gives each number in the other unit, and its derivative in the given one. */
export type Converter = (to: Unit, given: Float64Array) => Converted | Promise<Converted>;
type Converted = Pick<RunResult<'result' | 'slope', never>, 'outputs' | 'runtime'>;

interface Bound {
  readonly given: Float64Array;
  readonly convert: ReturnType<typeof boundRun<'result' | 'slope', never>>;
}

/**
 * `moneyness` is ln(K / F) for Black, and K - F for Bachelier. A value is `size` times the formula's at a forward
 * of 1, or of 0.
 */
export function converterFor(
  quoting: Quoting,
  { expiry, moneyness, size }: Readonly<Record<'expiry' | 'moneyness' | 'size', Float64Array>>,
  options: RunOptions,
): Converter {
  const bind = (to: Unit): Bound => {
    const kernel = kernels(`${quoting} ${to}`, () => conversionKernel(quoting, to));
    const given = new Float64Array(expiry.length);
    const call = { rows: given.length, columns: { expiry, moneyness, size, given } };
    return { given, convert: boundRun(kernel, call, [], options) };
  };
  const ready: Partial<Record<Unit, Bound>> = {};
  return (to, given) => {
    const bound = (ready[to] ??= bind(to));
    bound.given.set(given);
    const answer = bound.convert([]);
    if (answer instanceof Promise) {
      // That run is still reading its column.
      ready[to] = undefined;
      return answer;
    }
    const { outputs, runtime } = answer;
    return { outputs: { result: outputs.result.slice(), slope: outputs.slope.slice() }, runtime };
  };
}

/** For options whose values are undiscounted and over their forwards. */
export const blackConverter = (
  { expiry, logStrike }: Readonly<Record<'expiry' | 'logStrike', Float64Array>>,
  options: RunOptions,
): Converter => converterFor('black', { expiry, moneyness: logStrike, size: expiry.map(() => 1) }, options);
