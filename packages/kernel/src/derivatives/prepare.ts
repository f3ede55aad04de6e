// Both modes work on a private copy of the part of the graph that moves. There each input x is x + shift, so
// every derivative is by a leaf, and each loop has an index of its own, so states can be added to it.
import { InputError } from '../errors.js';
import { add, toInt } from '../graph/arithmetic.js';
import { constant, hasNoTwin, isConstant, keyOf, loopParts, type Expr } from '../graph/node.js';
import { Scopes } from '../graph/scopes.js';
import { gather } from '../graph/vectors.js';
import { visitNew } from '../graph/walk.js';
import { Activity, Flow } from './flow.js';
import { Inputs, isTable } from './inputs.js';
import { Copier, countingSteps } from './rebuild.js';
import { zeros } from './terms.js';

export interface Prepared {
  readonly roots: readonly Expr[];
  /** One leaf for each input, in order. */
  readonly shifts: readonly Expr[];
  readonly scopes: Scopes;
  /** What to `redirect` at the end. It removes the shifts and restores the caller's own nodes. */
  readonly replacements: Map<Expr, Expr>;
}

/** Returns the first node met that equals its argument, so that no value is taped twice. */
function sharing(): (node: Expr) => Expr {
  const ids = new Map<Expr, number>();
  const firsts = new Map<string, Expr>();
  const idOf = (node: Expr): number => ids.get(node)!;
  const key = (node: Expr): string => keyOf(node, node.args.map(idOf));
  const meet = (node: Expr): void => {
    const twin = firsts.get(key(node));
    ids.set(node, twin ? idOf(twin) : ids.size);
    if (!twin && !hasNoTwin(node)) firsts.set(key(node), node);
  };
  return (root) => {
    visitNew([root], ids, meet);
    return firsts.get(key(root)) ?? root;
  };
}

/** Replaces the results of a loop that always takes one step by its body. */
function inlining(scopes: Scopes): (node: Expr) => Expr {
  const bodies = new Map<Expr, readonly Expr[]>();
  return (node) => {
    if (node.op !== 'result') return node;
    const [loop] = node.args;
    const { count, guard, initial } = loopParts(loop);
    if (!isConstant(count, 1) || !isConstant(guard, 1)) return node;
    if (!bodies.has(loop)) bodies.set(loop, new Copier(scopes).step(loop, toInt(0), initial).next);
    return bodies.get(loop)![node.value!];
  };
}

/** Of `roots`, only `outputs` will be differentiated; the others are copied as far as they share their loops. */
export function prepare(roots: readonly Expr[], by: readonly Expr[], outputs = roots): Prepared {
  const [scopes, flow] = [new Scopes(), new Flow(roots)];
  if (by.some((input) => scopes.openIndices(input).some((index) => flow.loopsOf(index).length > 0))) {
    throw new InputError('Cannot differentiate by a value inside a loop from outside that loop.');
  }
  const inputs = new Inputs(by, flow);
  const replacements = new Map<Expr, Expr>();
  const shifts = new Map<Expr, Expr>();
  for (const [k, input] of by.entries()) {
    if (inputs.match(input) !== input || shifts.has(input)) continue;
    const shift: Expr = { op: 'parameter', type: 'real', length: input.length, args: [], name: `shift ${k}` };
    shifts.set(input, shift);
    replacements.set(shift, isTable(input) ? zeros(input.length) : constant(0));
  }

  const [share, inline] = [sharing(), inlining(scopes)];
  const finish = (copy: Expr, original: Expr): Expr => {
    const node = copy.op === 'loop' ? countingSteps(copy) : inline(copy);
    const input = inputs.match(original);
    if (!input) return node;
    return add(node, isTable(input) ? gather(shifts.get(input)!, node.args[0]) : shifts.get(input)!);
  };
  const copier = new Copier(scopes, (copy, original) => share(finish(copy, original)));

  const activity = new Activity(flow.active(outputs, (node) => inputs.match(node) !== undefined));
  const copies = new Map<Expr, Expr>();
  const copyOf = (node: Expr): Expr => copies.get(node) ?? node;
  const afterLoop = new Set<Expr>();
  for (const node of scopes.outermost(roots)) {
    const isActiveLoop = node.op === 'loop' && activity.slotsOf(node).length > 0;
    if (isActiveLoop || scopes.inputsOf(node).some((input) => afterLoop.has(input))) afterLoop.add(node);
    else if (!activity.has(node)) continue;
    const copy = finish(copier.copy(node, copyOf), node);
    copies.set(node, copy);
    if (!afterLoop.has(node) && !replacements.has(copy) && copy !== node) replacements.set(copy, node);
  }
  return {
    roots: roots.map(copyOf),
    shifts: by.map((input) => shifts.get(inputs.match(input)!)!),
    scopes,
    replacements,
  };
}
