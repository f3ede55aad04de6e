// Orders the nodes of one scope: scalars as soon as possible, vectors in the largest groups that can fuse.
import { InputError } from '../errors.js';
import { isConstant, isPrimitive, loopParts, SCALAR, type Expr } from '../graph/node.js';
import { postorder } from '../graph/walk.js';
import { literal, type Region } from './emitter.js';
import { Frame, type Binding } from './frame.js';
import { emitGroup, indexedVector, isMap, isScatter, stepsOf } from './fusion.js';
import { emitMatVec } from './matrix.js';
import type { Operand, Variable } from './program.js';
import { emitOuterSum, emitSum } from './sums.js';

/** Each reader computes a virtual vector afresh, by recursion, so a long chain of them goes to memory. */
const MAX_VIRTUAL_DEPTH = 32;
const virtualDepths = /* @__PURE__ */ new WeakMap<Expr, number>();

function isVirtual(frame: Frame, node: Expr): boolean {
  if (node.op === 'iota' || node.op === 'broadcast' || node.op === 'unset') return true;
  const isCheap = (arg: Expr): boolean => arg.length === SCALAR || frame.find(arg) === 'virtual';
  const isInteger = (x: Expr): boolean => x.type === 'int';
  if (node.length === SCALAR || !isPrimitive(node.op)) return false;
  if (![node, ...node.args].every(isInteger) || !node.args.every(isCheap)) return false;
  const depth = 1 + Math.max(...node.args.map((arg) => virtualDepths.get(arg) ?? 0));
  virtualDepths.set(node, depth);
  return depth <= MAX_VIRTUAL_DEPTH;
}

function valueOf(frame: Frame, node: Expr): Binding {
  const { emit, parameters, signature, varying } = frame.context;
  const allocate = (): Region => frame.own(emit.allocate(node.type, node.length, varying.has(node)), node);
  switch (node.op) {
    case 'row':
      return emit.apply('row', 'int');
    case 'parameter':
    case 'column': {
      const { position, size } = signature.inputs.get(node.name!)!;
      const region: Region =
        node.op === 'parameter'
          ? { buffer: parameters.buffer, offset: position }
          : {
              buffer: { space: 'column', id: position, type: 'real', length: size, varying: true },
              offset: 0,
            };
      return node.length === SCALAR ? emit.load(region, 0, node.type) : region;
    }
    case 'stack': {
      const region = allocate();
      node.args.forEach((arg, k) => emit.store(region, k, frame.scalar(arg)));
      return region;
    }
    case 'matVec':
    case 'vecMat': {
      const region = allocate();
      emitMatVec(frame, node, region);
      return region;
    }
    case 'addToSums':
      emitSum(frame, node.args[2], (k) => frame.element(node.args[1], k));
      return literal(0);
    case 'addOuterToSums':
      emitOuterSum(frame, node);
      return literal(0);
    default:
      return isVirtual(frame, node) ? 'virtual' : frame.compute(node, literal(0));
  }
}

/** Makes every state take its next value at once, although one's next value may be another's current one. */
function advance(
  frame: Frame,
  next: readonly Expr[],
  storage: readonly (Variable | Region | undefined)[],
): void {
  const { emit } = frame.context;
  const identity = (x: Binding | undefined): unknown =>
    typeof x === 'object' && 'buffer' in x ? x.buffer : x;
  const homes = new Set(storage.map(identity));
  const vectors: (() => void)[] = [];
  const scalars: (() => void)[] = [];
  storage.forEach((home, slot) => {
    const node = next[slot];
    const source = identity(frame.find(node));
    if (!home || source === identity(home)) return;
    if (!('buffer' in home)) {
      const value = homes.has(source)
        ? emit.apply('move', node.type, frame.scalar(node))
        : frame.scalar(node);
      scalars.push(() => emit.assign(home, value));
    } else if (homes.has(source)) {
      const saved = frame.copy(node, emit.allocate(node.type, node.length, home.buffer.varying));
      vectors.push(() => emit.repeat(node.length, (k) => emit.store(home, k, emit.load(saved, k))));
    } else vectors.push(() => frame.copy(node, home));
  });
  // Vectors go first, for a virtual one may read a scalar state.
  for (const move of [...vectors, ...scalars]) move();
}

function emitLoop(outer: Frame, loop: Expr): void {
  const { context } = outer;
  const { emit, scopes, varying } = context;
  const { index, count, guard, initial, next } = loopParts(loop);
  if (varying.has(count)) {
    throw new InputError(
      'A loop count must be the same on all rows. Give its largest value, and stop with while.',
    );
  }
  const frame = new Frame(context, outer, scopes.bodyOf(loop).nodes, [guard, ...next]);
  const states = new Map(frame.nodes.filter(({ op }) => op === 'state').map((node) => [node.value!, node]));
  const results = new Map(outer.readers(loop).map((node) => [node.value!, node]));

  // A state that never changes, and that nothing reads afterwards, needs no storage of its own.
  const storage = initial.map((start, slot) => {
    const state = states.get(slot);
    if (next[slot] === state && !results.has(slot) && outer.find(start) !== 'virtual') return undefined;
    const varies = varying.has(state ?? results.get(slot) ?? next[slot]) || varying.has(start);
    if (start.length !== SCALAR) return outer.writable(start, loop, varies);
    const variable = emit.variable(start.type, varies, true);
    emit.assign(variable, outer.scalar(start));
    return variable;
  });

  const write = (counter: Operand): void => {
    frame.bind(index, counter);
    storage.forEach((home, slot) => {
      const state = states.get(slot);
      if (state) frame.bind(state, home ?? outer.find(initial[slot])!);
      if (home && 'buffer' in home) frame.preferred.set(next[slot], frame.own(home, state));
    });
    if (!isConstant(guard, 1)) {
      emitNodes(
        frame,
        postorder([guard], (node) => (frame.find(node) ? [] : scopes.inputsOf(node))),
      );
      const condition = frame.scalar(guard);
      emit.exitUnless(
        condition.varying ? emit.apply('and', 'bool', condition, emit.apply('active', 'bool')) : condition,
      );
    }
    emitNodes(frame, frame.nodes);
    advance(frame, next, storage);
  };
  if (isConstant(guard, 1)) emit.repeat(outer.scalar(count), write);
  else emit.loop(outer.scalar(count), write);

  outer.bind(loop, 'virtual');
  for (const [slot, result] of results) {
    const home = storage[slot]!;
    outer.bind(result, 'buffer' in home ? outer.own(home, result) : home);
  }
}

/** Whether a node that can work in place should let the other readers of its vector go first. */
function shouldWait(frame: Frame, node: Expr): boolean {
  const overwrites = isScatter(node) ? [node.args[0]] : node.op === 'loop' ? loopParts(node).initial : [];
  return overwrites.some(
    (vector) => frame.reusable(vector, frame.context.varying.has(vector)) && frame.readers(vector).length > 1,
  );
}

/** Emits `nodes`, which come in an order that puts each after its inputs. */
export function emitNodes(frame: Frame, nodes: readonly Expr[]): void {
  const { scopes } = frame.context;
  const isDone = (node: Expr): boolean => frame.find(node) !== undefined;
  let impatient: Expr | undefined;
  const mayGo = (node: Expr): boolean => node === impatient || !shouldWait(frame, node);

  for (let waiting = nodes.filter((node) => !isDone(node)); waiting.length > 0;) {
    for (const node of waiting) {
      if (isDone(node) || !scopes.inputsOf(node).every(isDone) || !mayGo(node)) continue;
      if (stepsOf(node) !== SCALAR && !isVirtual(frame, node)) continue;
      if (node.op === 'loop') emitLoop(frame, node);
      else if (isScatter(node)) emitGroup(frame, [node]);
      else frame.bind(node, valueOf(frame, node));
    }

    const group = new Set<Expr>();
    let steps: number | undefined;
    for (const node of waiting) {
      if (isDone(node) || stepsOf(node) === SCALAR || stepsOf(node) !== (steps ?? stepsOf(node))) continue;
      const isAvailable = (arg: Expr): boolean =>
        isDone(arg) || (group.has(arg) && isMap(arg) && arg !== indexedVector(node));
      if (!node.args.every(isAvailable) || !mayGo(node)) continue;
      group.add(node);
      steps = stepsOf(node);
    }
    if (group.size > 0) emitGroup(frame, [...group]);

    const left = waiting.filter((node) => !isDone(node));
    // Nothing moved, so some reader needs the very node that waits for it: that one must copy.
    if (left.length === waiting.length) {
      if (impatient === left[0]) throw new Error(`Cannot schedule a ${impatient.op} node.`);
      impatient = left[0];
    }
    waiting = left;
  }
}
