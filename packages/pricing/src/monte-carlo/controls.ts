// Control variates. Each has mean zero under the scheme itself, not merely under the model, so none adds
// bias however long the steps are.
import { add, div, exp, log, max, mean, mul, normalCdf, parameter, sqrt, sub } from '@kolmo/kernel';
import type { Expr, Mapped } from '@kolmo/kernel';
import { spotOf } from '@kolmo/market';
import type { KernelValues, Observer, Snapshot } from '@kolmo/sde/engine';
import { type Contract, NUMBER_OF_FIXINGS } from '../products/contract.js';
import type { Plan } from './plan.js';

export interface Controls<State> extends Observer<State> {
  finish(state: Mapped<State>, last: Snapshot): Expr[];
}

/** The price on one date, or its average over several, and what the scheme knows about it. */
interface Underlying {
  readonly level: Expr;
  readonly expected?: Expr | undefined;
  /** These five are as in `GaussianPart`. */
  readonly forward?: Expr | undefined;
  readonly price?: Expr | undefined;
  readonly shock?: Expr | undefined;
  readonly variance?: Expr | undefined;
  readonly varianceSurprise?: Expr | undefined;
}

function underlyingOf({ price, expectedPrice, gaussian }: Snapshot): Underlying {
  return { level: mean(price), ...(expectedPrice && { expected: mean(expectedPrice) }), ...gaussian };
}

/**
 * Given all other noise, `forward * exp(shock - variance / 2)` is lognormal, so an option on it has Black's
 * price on every path. For an average this is the geometric Asian option with the arithmetic forward.
 */
function lognormalOption(forward: Expr, lognormal: Expr, variance: Expr, scales: Expr | undefined): Expr {
  const sign = parameter('control.sign');
  const strike = div(parameter('control.strike'), scales ?? 1);
  const deviation = sqrt(max(variance, 1e-18));
  const d1 = add(mul(sub(log(max(forward, 1e-30)), log(strike)), div(1, deviation)), mul(0.5, deviation));
  const [above, below] = [d1, sub(d1, deviation)].map((d) => normalCdf(mul(sign, d)));
  const expected = mul(sign, sub(mul(forward, above), mul(strike, below)));
  return mul(parameter('control.weight'), sub(max(mul(sign, sub(lognormal, strike)), 0), expected));
}

function controlsOn(underlying: Underlying, scales: Expr | undefined): Expr[] {
  const { level, expected, price = level, forward, shock, variance, varianceSurprise } = underlying;
  const controls = expected ? [sub(level, expected)] : [];
  if (forward && shock && variance) {
    const lognormal = mul(forward, exp(sub(shock, mul(0.5, variance))));
    controls.push(sub(price, forward), sub(lognormal, forward));
    controls.push(lognormalOption(forward, lognormal, variance, scales));
  }
  return varianceSurprise ? [...controls, varianceSurprise] : controls;
}

export function controlsFor({ resembles }: Contract, scales: Expr | undefined): Controls<unknown> {
  if (resembles.on === 'last') {
    return {
      start: () => ({}),
      observe: () => ({}),
      finish: (_, last) => controlsOn(underlyingOf(last), scales),
    };
  }
  const count = parameter(NUMBER_OF_FIXINGS);
  const onAverage: Controls<Record<string, number>> = {
    start: (today) => Object.fromEntries(Object.keys(underlyingOf(today)).map((name) => [name, 0])),
    observe(sums, snapshot, { index }) {
      const weight = div(1, count);
      // The variance of an average of partial sums of independent terms.
      const varianceWeight = mul(sub(mul(2, sub(count, index)), 1), mul(weight, weight));
      return Object.fromEntries(
        Object.entries(underlyingOf(snapshot)).map(([name, value]) => [
          name,
          add(sums[name], mul(name.startsWith('variance') ? varianceWeight : weight, value)),
        ]),
      );
    },
    finish: (sums) => controlsOn(sums as unknown as Underlying, scales),
  };
  return onAverage;
}

export function controlValues({ process, contract }: Plan): KernelValues {
  const { strike = 0, sign } = contract.resembles;
  // On one date under an exact scheme the option would be the closed form, and leave nothing to simulate.
  const isClosedForm =
    process.exact &&
    !process.market.dividends &&
    process.width === 1 &&
    contract.fixings !== 'continuous' &&
    contract.fixings.length === 1;
  return {
    'control.sign': sign,
    'control.strike': strike > 0 ? strike : spotOf(process.market),
    'control.weight': isClosedForm ? 0 : 1,
  };
}
