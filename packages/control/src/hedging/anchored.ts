// A network whose outputs are added to formulas, so that it starts as a classical hedge and learns only what that lacks.
import { add, type Expr, type Value } from '@kolmo/kernel';
import type { Named } from '../layout.js';
import { formulaControls, type Formulas } from '../rules/formula.js';
import type { NetworkRule } from '../rules/network.js';
import { decisionKernel, type Rule } from '../rules/rule.js';
import type { View } from '../view.js';

/** Controls that `anchor` leaves out get nothing added. */
export function anchorAt(view: View, anchor: Formulas, k: Value, state: Named): Expr {
  const idle = Object.fromEntries(view.controls.entries.map(({ name }) => [name, 0]));
  return formulaControls(view, { ...idle, ...anchor }, k, state, 'policy');
}

export function anchoredRule(network: NetworkRule, anchor: Formulas): Rule {
  const { view } = network;
  const kernel = decisionKernel(view, (k, state) =>
    add(
      anchorAt(view, anchor, k, state),
      network.ofObservations(view.clock(k).t, view.observe(k, state), 'policy'),
    ),
  );
  const parameters = network.valuesAs('policy');
  return {
    type: 'anchored-network',
    at: () => ({ kernel, parameters }),
    saved() {
      const { scaling, tensors } = network.saved();
      return { scaling: { ...(scaling as object), anchor }, tensors };
    },
  };
}
