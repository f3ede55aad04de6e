// Ways to make a graph from another. A loop's index is its identity, so a copied loop gets a new one.
import { add, select, toInt } from '../graph/arithmetic.js';
import { closeLoop, openLoop, stateOf } from '../graph/loop.js';
import { isConstant, loopParts, type Expr, type LoopParts } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { postorder, withArgs } from '../graph/walk.js';

type Lookup = (node: Expr) => Expr;

const results = /* @__PURE__ */ new WeakMap<Expr, Expr[]>();

/** Always the same node for one loop and slot, so that it has one adjoint and one tape. */
export function resultOf(loop: Expr, slot: number): Expr {
  if (!results.has(loop)) {
    const resultFor = ({ type, length }: Expr, value: number): Expr => ({
      op: 'result',
      type,
      length,
      args: [loop],
      value,
    });
    results.set(loop, loopParts(loop).initial.map(resultFor));
  }
  return results.get(loop)![slot];
}

export const isState = ({ op, args, value }: Expr, index: Expr, slot: number): boolean =>
  op === 'state' && args[0] === index && value === slot;

/** The next values, less the `select` that holds finished rows still. */
export function movedValues(loop: Expr): Expr[] {
  const { index, guard, next } = loopParts(loop);
  return next.map((node, slot) => {
    const [condition, moved, held] = node.args;
    const isHold = node.op === 'select' && condition === guard && isState(held, index, slot);
    return isHold && moved.length === node.length ? moved : node;
  });
}

/** A loop whose states are added one at a time. */
export class LoopBuilder {
  readonly initial: Expr[];
  readonly next: Expr[];

  constructor(
    readonly index: Expr,
    start: Pick<LoopParts, 'initial' | 'next'> = { initial: [], next: [] },
  ) {
    this.initial = [...start.initial];
    this.next = [...start.next];
  }

  /** A new state, which keeps its value unless it is `set`. */
  carry(initial: Expr): Expr {
    const state = stateOf(this.index, this.initial.length, initial);
    this.initial.push(initial);
    this.next.push(state);
    return state;
  }

  set(state: Expr, next: Expr): void {
    this.next[state.value!] = next;
  }

  close(guard: Expr): Expr {
    return closeLoop(this.index, guard, this.initial, this.next)[0].args[0];
  }
}

/** A loop with a guard gets one more state, its last: the number of steps that the row has taken. */
export function countingSteps(loop: Expr): Expr {
  const parts = loopParts(loop);
  if (isConstant(parts.guard, 1)) return loop;
  const builder = new LoopBuilder(parts.index, parts);
  const steps = builder.carry(toInt(0));
  builder.set(steps, select(parts.guard, add(steps, 1), steps));
  return builder.close(parts.guard);
}

export class Copier {
  /** `finish` may replace each copy that is made inside a loop. */
  constructor(
    private readonly scopes: Scopes,
    private readonly finish: (copy: Expr, original: Expr) => Expr = (copy) => copy,
  ) {}

  /** `node` on the copies of its inputs. */
  copy(node: Expr, copyOf: Lookup): Expr {
    // Storage is filled in place only while it has one writer.
    const input: Lookup = (arg) => (arg.op === 'unset' && copyOf(arg) === arg ? { ...arg } : copyOf(arg));
    if (node.op === 'result') return resultOf(copyOf(node.args[0]), node.value!);
    if (node.op !== 'loop') return withArgs(node, node.args.map(input));
    const { count, initial } = loopParts(node);
    const index = openLoop(copyOf(count));
    const states = initial.map((start, slot) => stateOf(index, slot, start));
    const { guard, next } = this.step(node, index, states, copyOf);
    return { ...node, args: [index, guard, ...initial.map(input), ...next] };
  }

  /** The body of `loop`, on other values for its index, states and captures. */
  step(
    loop: Expr,
    index: Expr,
    states: readonly Expr[],
    copyOf: Lookup = (node) => node,
  ): Pick<LoopParts, 'guard' | 'next'> {
    const { guard, next } = loopParts(loop);
    const copies = new Map<Expr, Expr>();
    const find: Lookup = (node) => copies.get(node) ?? copyOf(node);
    for (const node of this.scopes.bodyOf(loop).nodes) {
      if (node.op === 'index') copies.set(node, index);
      else if (node.op === 'state') copies.set(node, states[node.value!]);
      else copies.set(node, this.finish(this.copy(node, find), node));
    }
    return { guard: find(guard), next: next.map(find) };
  }

  /** `roots` with other values for some nodes. Whatever does not depend on those is kept. */
  substitute(roots: readonly Expr[], values: ReadonlyMap<Expr, Expr>): Expr[] {
    const copies = new Map(values);
    const find: Lookup = (node) => copies.get(node) ?? node;
    const inputsOf = (node: Expr): readonly Expr[] => (values.has(node) ? [] : this.scopes.inputsOf(node));
    for (const node of postorder(roots, inputsOf)) {
      if (inputsOf(node).some((input) => copies.has(input))) copies.set(node, this.copy(node, find));
    }
    return roots.map(find);
  }
}

/** `roots` with nodes swapped for their replacements, inside those too but not inside `spared`. */
export function redirect(
  roots: readonly Expr[],
  replacements: ReadonlyMap<Expr, Expr>,
  spared?: Expr,
): Expr[] {
  const rebuilt = new Map<Expr, Expr>();
  const find: Lookup = (node) => rebuilt.get(node)!;
  const partsOf = (node: Expr): readonly Expr[] =>
    node === spared ? [] : replacements.has(node) ? [replacements.get(node)!] : node.args;
  for (const node of postorder(roots, partsOf)) {
    const parts = partsOf(node).map(find);
    rebuilt.set(node, node === spared ? node : replacements.has(node) ? parts[0] : withArgs(node, parts));
  }
  return roots.map(find);
}
