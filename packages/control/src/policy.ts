import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel } from '@kolmo/io/model-file';
import { run, runSync, type Call, type Kernel } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { processSchema, type ControlledProcess, type Numbers } from './process.js';
import { formulaRule } from './rules/formula.js';
import type { Rule } from './rules/rule.js';
import { checkControls, type Options } from './simulator.js';
import { View } from './view.js';

export const POLICY_KIND = 'control-policy';

/** A choice of controls for each time and state, whichever solver found it. It keeps its own parameters and constraints. */
export class Policy {
  constructor(
    readonly view: View,
    readonly rule: Rule,
  ) {}

  #call(t: number, state: Float64Array): [Kernel, Call] {
    const { view } = this;
    const { horizon } = view.outline;
    if (!(typeof t === 'number' && t >= 0 && t < horizon))
      refuse('t', `must be at least 0 and below the policy's horizon ${horizon}, got ${quote(t)}`);
    const rows = state.length / view.state.size;
    if (!Number.isInteger(rows))
      refuse('states', `needs ${view.state.size} numbers a row, got ${state.length} in all`);
    // Rounding must not turn a date into the end of the step before it.
    const k = Number((t / view.dt).toFixed(9));
    const { kernel, parameters } = this.rule.at(k);
    return [kernel, { rows, columns: { state }, parameters: { ...view.values, ...parameters, k } }];
  }

  /** The controls at time `t` in one state. */
  decide(t: number, state: Readonly<Record<string, Numbers>>): Record<string, Numbers> {
    const { view } = this;
    const row = new Float64Array(view.state.size);
    view.state.checkNames(state, 'state', 'states');
    view.state.write(row, 0, state, 'state');
    return view.controls.read(
      checkControls(runSync(...this.#call(t, row)).outputs.controls, `time ${t}`, this.rule.advice),
      0,
    );
  }

  /** The same for many states. Both are row by row, in the order in which the process names them. */
  async decideBatch(t: number, states: Float64Array, options: Options = {}): Promise<Float64Array> {
    return checkControls(
      (await run(...this.#call(t, states), options)).outputs.controls,
      `time ${t}`,
      this.rule.advice,
    );
  }

  toBytes(): Uint8Array {
    const details = { rule: this.rule.type, process: this.view.outline };
    return encodeModel({ kind: POLICY_KIND, details, ...this.rule.saved() });
  }

  /** Writes the model file atomically. Needs Node. */
  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}

/** A policy with a formula of the time, the state and the parameters for each control. */
export function formulaPolicy(
  process: ControlledProcess,
  formulas: Readonly<Record<string, Formula>>,
): Policy {
  const view = new View(validate(processSchema, process));
  return new Policy(view, formulaRule(view, formulas, 'policy'));
}
