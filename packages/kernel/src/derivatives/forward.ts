import { toReal } from '../graph/arithmetic.js';
import { indexOf, isConstant, isExpr, loopParts, SCALAR, type Expr, type Value } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { broadcast } from '../graph/vectors.js';
import { Activity, Flow } from './flow.js';
import { partialsOf } from './partials.js';
import { prepare } from './prepare.js';
import { LoopBuilder, redirect, resultOf } from './rebuild.js';
import { settle, termOf, total, type Term } from './terms.js';
import { flatten, shapedLike, type Mapped } from '../graph/trees.js';
import { tangentValue, vectorRules } from './vector-rules.js';

/** One input moving at rate 1 (a vector in all its elements at once), or several, each at its own rate. */
export type Direction = Expr | readonly (readonly [input: Expr, rate: Value])[];

export interface ForwardDerivatives<Outputs> {
  /** The outputs again. Use these, not the originals, and each loop runs once for values and derivatives. */
  readonly value: Mapped<Outputs>;
  /** The derivative of the outputs in each direction. */
  readonly derivatives: Mapped<Outputs>[];
}

interface Pass {
  readonly activity: Activity;
  readonly tangents: Map<Expr, Term | undefined>;
  /** By loop index and slot, the state that carries the slot's tangent. */
  readonly states: Map<Expr, Map<number, Expr>>;
}

class ForwardSweep {
  constructor(
    private readonly passes: readonly Pass[],
    private readonly scopes: Scopes,
    private readonly replacements: Map<Expr, Expr>,
  ) {}

  run(nodes: readonly Expr[]): void {
    for (const node of nodes) {
      if (node.op === 'loop') this.#extend(node);
      const passes = this.passes.filter(
        ({ activity, tangents }) => activity.has(node) && !tangents.has(node),
      );
      if (passes.length === 0) continue;
      const tangentIn = this.#ruleFor(node);
      for (const pass of passes) pass.tangents.set(node, tangentIn(pass));
    }
  }

  #ruleFor(node: Expr): (pass: Pass) => Term | undefined {
    if (node.op === 'state' || node.op === 'result') {
      return ({ states }) => {
        const state = states.get(indexOf(node))!.get(node.value!)!;
        return termOf(
          node.op === 'state' ? state : resultOf(this.replacements.get(node.args[0])!, state.value!),
        );
      };
    }
    const rule = vectorRules[node.op];
    const partials = rule ? [] : partialsOf(node);
    return ({ tangents }) => {
      const given = node.args.map((arg) => tangents.get(arg));
      return rule ? rule.forward(node, given) : total(given.map((term, k) => term && partials[k](term)));
    };
  }

  #extend(loop: Expr): void {
    if (this.passes.every(({ activity }) => activity.slotsOf(loop).length === 0)) return;
    const { index, guard, initial, next } = loopParts(loop);
    const builder = new LoopBuilder(index, { initial, next });
    for (const { activity, tangents, states } of this.passes) {
      const start = (slot: number): Expr => tangentValue(initial[slot], tangents.get(initial[slot]));
      states.set(index, new Map(activity.slotsOf(loop).map((slot) => [slot, builder.carry(start(slot))])));
    }
    this.run(this.scopes.bodyOf(loop).nodes);
    for (const { tangents, states } of this.passes) {
      for (const [slot, state] of states.get(index)!) {
        builder.set(state, tangentValue(next[slot], tangents.get(next[slot])));
      }
    }
    this.replacements.set(loop, builder.close(guard));
  }
}

/** The derivatives of many outputs in a few directions, in one pass and with no tape. */
export function forwardDerivatives<Outputs>(
  outputs: Outputs,
  directions: readonly Direction[],
): ForwardDerivatives<Outputs> {
  const moves = directions.map((direction) => (isExpr(direction) ? [[direction, 1] as const] : direction));
  const inputs = moves.flat().map(([input]) => input);
  const { roots, shifts, scopes, replacements } = prepare(flatten(outputs), inputs);
  const flow = new Flow(roots);
  const passes = moves.map((direction): Pass => {
    const tangents = new Map<Expr, Term | undefined>();
    for (const [input, given] of direction) {
      const [shift, rate] = [shifts[inputs.indexOf(input)], toReal(given)];
      if (isConstant(rate, 0)) continue;
      const term = termOf(rate.length === SCALAR ? rate : broadcast(rate, input.length));
      tangents.set(shift, total([tangents.get(shift), term]));
    }
    const activity = new Activity(flow.active(roots, (node) => tangents.has(node)));
    return { activity, tangents, states: new Map() };
  });
  new ForwardSweep(passes, scopes, replacements).run(scopes.outermost(roots));
  const slopes = passes.flatMap(({ tangents }) =>
    roots.map((root) => settle(tangents.get(root), root.length)),
  );
  const all = redirect([...roots, ...slopes], replacements);
  return {
    value: shapedLike(outputs, all),
    derivatives: passes.map((_, k) => shapedLike(outputs, all.slice((k + 1) * roots.length))),
  };
}

/** The derivative in one direction. If the outputs come from a loop and are wanted too, use `forwardDerivatives`. */
export function derivative<Outputs>(outputs: Outputs, direction: Direction): Mapped<Outputs> {
  return forwardDerivatives(outputs, [direction]).derivatives[0];
}
