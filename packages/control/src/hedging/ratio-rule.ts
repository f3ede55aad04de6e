// Hedge ratios of one option from its quote. They are policies with one date, and one control: forwards to hold.
import { math, stack, gather, type Expr, type Value } from '@kolmo/kernel';
import type { Named } from '../layout.js';
import { Policy } from '../policy.js';
import { formulaRule } from '../rules/formula.js';
import type { NetworkRule } from '../rules/network.js';
import { decisionKernel, type Rule } from '../rules/rule.js';
import { View, type Outline } from '../view.js';

/** `expiry` is in years from now, `volatility` is the implied one, and `isCall` is 1 or 0. */
export const QUOTE_STATE = { forward: 1, strike: 1, expiry: 1, volatility: 1, isCall: 1 };

export const quoteView = (parameters?: Outline['parameters']): View =>
  new View({
    horizon: 1,
    steps: 1,
    parameters,
    state: QUOTE_STATE,
    controls: { ratio: { range: [-1, 1] } },
    define: {
      deviation: 'volatility * sqrt(expiry)',
      d1: 'log(forward / strike) / deviation + deviation / 2',
      callDelta: 'normalCdf(d1)',
    },
    observe: { callDelta: 'callDelta', deviation: 'deviation', volatility: 'volatility' },
  });

export const BLACK_DELTA = 'callDelta - 1 + isCall';
/** Hull and White's (2017) terms: vega over forward × √expiry, times a quadratic in the call's delta. */
export const VEGA_TERMS = ['normalPdf(d1)', 'normalPdf(d1) * callDelta', 'normalPdf(d1) * callDelta^2'];

export function formulaRatio(ratio: string, parameters?: Outline['parameters']): Policy {
  const view = quoteView(parameters);
  return new Policy(view, formulaRule(view, { ratio }, 'ratio'));
}

/** A network that gives 0 gives Black's delta. Whatever it gives, the ratio is within its bounds and obeys parity. */
export const shiftedDelta = (view: View, state: Named, shift: Value): Expr =>
  math`normalCdf(${view.known('d1', 0, state, 'ratio')} + ${shift}) - 1 + ${state.isCall}`;

export function ratioRule(network: NetworkRule): Rule {
  const { view } = network;
  const kernel = decisionKernel(view, (_, state) => {
    const shift = gather(network.ofObservations(view.clock(0).t, view.observe(0, state), 'policy'), 0);
    return stack([shiftedDelta(view, state, shift)]);
  });
  return {
    type: 'hedge-ratio',
    at: () => ({ kernel, parameters: network.valuesAs('policy') }),
    saved: () => network.saved(),
  };
}
