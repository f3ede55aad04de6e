// A gradient by weights is a sum of outer products, slices and loop totals. Summed over rows, each such part can
// go straight into the kernel's sums when it is ready, so that no row ever holds a copy of the whole gradient.
// The nodes that do so give an integer token. Tokens are added up, through loop states, to keep them alive.
import { add, div, lt, min, mul, neg, not, select, toInt } from '../graph/arithmetic.js';
import { row } from '../graph/inputs.js';
import { stateOf } from '../graph/loop.js';
import { isConstant, loopParts, SCALAR, type Expr } from '../graph/node.js';
import { isWithin, rangeOf } from '../graph/range.js';
import { Scopes } from '../graph/scopes.js';
import { broadcast, iota } from '../graph/vectors.js';
import { loopsByIndex, postorder, withArgs } from '../graph/walk.js';
import { sliceStart } from './slices.js';

/** A part that is reached more often than this is computed once, whole. */
const MAX_VISITS = 8;
/** Fewer values than this are added one by one. */
const SHORTEST_PRODUCT = 8;

/** The outermost graph or a loop's body: what ties a token to it, and the tokens made there. */
interface Scope {
  readonly anchor: Expr;
  readonly tokens: Expr[];
}

/** A factor, a divisor or a condition that stands between a part and the sums. */
interface Wrapper {
  readonly op: 'mul' | 'div' | 'select';
  readonly by: Expr;
}

interface Part {
  readonly node: Expr;
  /** The loop state that `node` adds to. It is counted elsewhere. */
  readonly base?: Expr | undefined;
  readonly start: Expr;
  /** Innermost first. */
  readonly wrappers: readonly Wrapper[];
  readonly scope: Scope;
}

const wrapped = (value: Expr, wrappers: readonly Wrapper[]): Expr =>
  wrappers.reduce((x, { op, by }) => (op === 'select' ? select(by, x, 0) : { mul, div }[op](x, by)), value);

const isZero = (node: Expr): boolean => isConstant(node.op === 'broadcast' ? node.args[0] : node, 0);

class Sinker {
  /** Whether some part was an outer product. */
  foundProduct = false;
  /** Whether a loop's total met something that has to wait for that loop. */
  failed = false;
  /** The token states that each loop gains. */
  readonly added = new Map<Expr, { readonly initial: Expr; readonly scope: Scope }[]>();
  readonly #scopes = new Scopes();
  readonly #loopsOf: ReadonlyMap<Expr, readonly Expr[]>;
  /** For each node that is a state plus something, that state. */
  readonly #bases = new Map<Expr, Expr>();
  /** Loops that the added states depend on. None may gain a state itself, or there could be a cycle. */
  readonly #pinned = new Set<Expr>();
  readonly #visits = new Map<Expr, number>();
  #serial = 0;

  constructor(nodes: readonly Expr[]) {
    this.#loopsOf = loopsByIndex(nodes);
    for (const node of nodes) {
      const base = node.op === 'state' ? node : this.#bases.get(this.#carrier(node)!);
      if (base && base.length === node.length) this.#bases.set(node, base);
    }
  }

  /** The node that `node` adds something to. */
  #carrier(node: Expr): Expr | undefined {
    const [a, b, c] = node.args;
    if (node.op === 'add') return this.#bases.has(a) ? a : b;
    if (node.op === 'sub' || node.op === 'scatterAdd') return a;
    if (node.op === 'select') return a.length === SCALAR && this.#bases.get(b) === c ? b : undefined;
    return node.op === 'result' && this.#isTotal(node) ? loopParts(a).initial[node.value!] : undefined;
  }

  #isTotal({ args: [loop], value: slot }: Expr): boolean {
    const { index, next } = loopParts(loop);
    const base = this.#bases.get(next[slot!]);
    return base?.args[0] === index && base.value === slot && this.#loopsOf.get(index)!.length === 1;
  }

  #emit(op: 'addToSums' | 'addOuterToSums', { anchor, tokens }: Scope, ...args: Expr[]): void {
    // The serial number keeps equal parts from being merged.
    tokens.push({ op, type: 'int', length: SCALAR, args: [anchor, ...args], value: this.#serial++ });
  }

  #whole({ node, start, wrappers, scope }: Part): [] {
    const value = wrapped(node, wrappers);
    if (node.length >= SHORTEST_PRODUCT) this.#emit('addOuterToSums', scope, start, broadcast(1, 1), value);
    else this.#emit('addToSums', scope, node.length ? add(start, iota(node.length)) : start, value);
    return [];
  }

  #throughLoop(part: Part): Part[] | undefined {
    const { node, start, wrappers, scope } = part;
    const [loop] = node.args;
    const { index, initial, next } = loopParts(loop);
    const isInScope = (open: Expr): boolean => this.#scopes.openIndices(loop).includes(open);
    if (!this.#isTotal(node) || !this.#scopes.openIndices(scope.anchor).every(isInScope)) return undefined;
    const needed = postorder([start, ...wrappers.map(({ by }) => by)]).filter(({ op }) => op === 'loop');
    if (this.#pinned.has(loop) || needed.some((other) => other === loop || this.added.has(other)))
      return undefined;
    for (const other of needed) this.#pinned.add(other);

    const states = this.added.get(loop) ?? [];
    const slot = initial.length + states.length;
    const body = { anchor: stateOf(index, slot, scope.anchor), tokens: [] };
    this.added.set(loop, [...states, { initial: scope.anchor, scope: body }]);
    scope.tokens.push({ op: 'result', type: 'int', length: SCALAR, args: [loop], value: slot });
    const step = next[node.value!];
    return [
      { ...part, node: initial[node.value!] },
      { ...part, node: step, base: this.#bases.get(step), scope: body },
    ];
  }

  /** The parts that make up `part`, or undefined if it cannot be taken apart. */
  #split(part: Part): Part[] | undefined {
    const { node, base, start, wrappers, scope } = part;
    const [a, b, c] = node.args;
    const inner = (arg: Expr, ...more: Wrapper[]): Part => ({
      ...part,
      node: broadcast(arg, node.length),
      base: undefined,
      wrappers: [...more, ...wrappers],
    });
    const minus: Wrapper = { op: 'mul', by: neg(1) };
    switch (node.op) {
      case 'add':
      case 'sub': {
        const parts = [inner(a), node.op === 'add' ? inner(b) : inner(b, minus)];
        const carrier = this.#carrier(node) === a ? 0 : 1;
        return parts.with(carrier, { ...parts[carrier], base });
      }
      case 'neg':
        return [inner(a, minus)];
      case 'mul':
      case 'div':
        if (b.length === SCALAR) return [inner(a, { op: node.op, by: b })];
        return node.op === 'mul' && a.length === SCALAR ? [inner(b, { op: 'mul', by: a })] : undefined;
      case 'select': {
        if (a.length !== SCALAR) return undefined;
        const taken = { ...inner(b, { op: 'select', by: a }), base };
        return base ? [taken] : [taken, inner(c, { op: 'select', by: not(a) })];
      }
      case 'scatterAdd': {
        const rest = { ...part, node: a };
        const offset = sliceStart(a, b);
        if (offset) return [rest, { ...part, node: c, base: undefined, start: add(start, offset) }];
        const last = toInt(a.length - 1);
        const positions = isWithin(a, rangeOf(b)) ? b : select(lt(b, 0), last, min(b, last));
        this.#emit('addToSums', scope, add(start, positions), wrapped(c, wrappers));
        return [rest];
      }
      case 'outer': {
        // A row that is masked may hold NaN on either side.
        const masks = wrappers.filter(({ op }) => op === 'select');
        this.#emit('addOuterToSums', scope, start, wrapped(a, wrappers), wrapped(b, masks));
        this.foundProduct = true;
        return [];
      }
      case 'result':
        return this.#throughLoop(part);
      default:
        return undefined;
    }
  }

  /** The token of everything that adds `root` to the sums from `offset` on. */
  sink(root: Expr, offset: number): Expr {
    const scope: Scope = { anchor: row(), tokens: [] };
    const parts: Part[] = [{ node: root, start: toInt(offset), wrappers: [], scope }];
    // An array's iterator also visits what is pushed on the way.
    for (const part of parts) {
      const { node, base } = part;
      if (node === base || isZero(node)) continue;
      const visits = this.#visits.get(node) ?? 0;
      this.#visits.set(node, visits + 1);
      const smaller = base || (node.length !== SCALAR && visits < MAX_VISITS) ? this.#split(part) : undefined;
      if (!smaller && base) this.failed = true;
      parts.push(...(smaller ?? this.#whole(part)));
    }
    return tokenOf(scope);
  }
}

const tokenOf = ({ anchor, tokens }: Scope): Expr => tokens.reduce((all, token) => add(all, token), anchor);

function withAddedStates(roots: readonly Expr[], added: Sinker['added']): Expr[] {
  const extended = new Map(
    [...added].map(([loop, states]) => {
      const { index, guard, initial, next } = loopParts(loop);
      const [starts, steps] = [
        states.map((state) => state.initial),
        states.map(({ scope }) => tokenOf(scope)),
      ];
      return [loop, { ...loop, args: [index, guard, ...initial, ...starts, ...next, ...steps] }];
    }),
  );
  const rebuilt = new Map<Expr, Expr>();
  const find = (node: Expr): Expr => rebuilt.get(node)!;
  for (const node of postorder(roots, (parent) => (extended.get(parent) ?? parent).args)) {
    const full = extended.get(node) ?? node;
    rebuilt.set(node, withArgs(full, full.args.map(find)));
  }
  return roots.map(find);
}

/** `outputs` and then `sums`. If an outer product is part of a sum, each vector among the sums becomes a token. */
export function withRunningSums(outputs: readonly Expr[], sums: readonly Expr[]): Expr[] {
  const roots = [...outputs, ...sums];
  const nodes = postorder(roots);
  if (!nodes.some(({ op }) => op === 'outer')) return roots;
  const sinker = new Sinker(nodes);
  let end = 0;
  const tokens = sums.map((root) => {
    end += root.length || 1;
    return root.length === SCALAR ? root : sinker.sink(root, end - root.length);
  });
  return sinker.foundProduct && !sinker.failed
    ? withAddedStates([...outputs, ...tokens], sinker.added)
    : roots;
}
