import { SCALAR, type Expr } from '../graph/node.js';
import { isWithin, rangeOf } from '../graph/range.js';
import type { Scopes } from '../graph/scopes.js';
import { literal, type Emitter, type Region } from './emitter.js';
import { isLiteral, type Buffer, type Operand } from './program.js';
import type { Signature } from './signature.js';

/** What a device offers beyond loops and primitives. */
export interface Machine {
  /** A SIMD device says how many it has, and gets `product` statements. */
  readonly vectorRegisters?: 16 | 32;
  /** Whether it takes `product` statements that read their matrix from the parameters, in float64. */
  readonly parameterProducts?: boolean;
  /** Whether it takes `outerSum` statements. */
  readonly outerSums?: boolean;
}

/** What stays the same while one kernel is lowered. */
export interface Context {
  readonly emit: Emitter;
  readonly scopes: Scopes;
  readonly varying: ReadonlySet<Expr>;
  readonly signature: Signature;
  readonly parameters: Region;
  readonly sums: Region;
  readonly machine: Machine;
}

/** A scalar is an operand. A vector is in memory, or is `virtual`: so cheap that each reader computes it. */
export type Binding = Operand | Region | 'virtual';

/** The values of one scope, and which of its buffers may be overwritten. */
export class Frame {
  readonly context: Context;
  readonly #outer: Frame | undefined;
  readonly #bindings = new Map<Expr, Binding>();
  readonly #roots: ReadonlySet<Expr>;
  readonly #readers = new Map<Expr, Set<Expr>>();
  /** The buffers that belong to this scope, each with the node whose value it holds now. */
  readonly #holders = new Map<Buffer, Expr | undefined>();
  readonly #copies = new Map<Expr, Region>();
  /** Where a node would best be stored: a next state in the buffer of the current one. */
  readonly preferred = new Map<Expr, Region>();
  readonly nodes: readonly Expr[];

  constructor(context: Context, outer: Frame | undefined, nodes: readonly Expr[], roots: readonly Expr[]) {
    this.context = context;
    this.#outer = outer;
    this.nodes = nodes;
    this.#roots = new Set(roots);
    for (const node of nodes) this.#readers.set(node, new Set());
    for (const node of nodes) {
      for (const input of context.scopes.inputsOf(node)) this.#readers.get(input)?.add(node);
    }
  }

  find(node: Expr): Binding | undefined {
    if (node.op === 'constant') return literal(node.value!, node.type);
    return this.#readers.has(node) ? this.#bindings.get(node) : this.#outer?.find(node);
  }

  scalar(node: Expr): Operand {
    return this.find(node) as Operand;
  }

  bind(node: Expr, binding: Binding): void {
    this.#bindings.set(node, binding);
    for (const input of this.context.scopes.inputsOf(node)) this.#readers.get(input)?.delete(node);
  }

  /** Marks a region as this scope's to overwrite once `holder` has no readers left. */
  own(region: Region, holder?: Expr): Region {
    this.#holders.set(region.buffer, holder);
    return region;
  }

  /** The nodes that have yet to read `node`. */
  readers(node: Expr): Expr[] {
    return [...(this.#readers.get(node) ?? [])];
  }

  isRoot(node: Expr): boolean {
    return this.#roots.has(node);
  }

  /** The buffer of `vector`, if it suits a value that is `varying` or not and nothing needs it after this scope. */
  reusable(vector: Expr, varying: boolean): Region | undefined {
    const binding = this.find(vector);
    if (typeof binding !== 'object' || !('buffer' in binding) || this.isRoot(vector)) return undefined;
    return this.#holders.get(binding.buffer) === vector && binding.buffer.varying === varying
      ? binding
      : undefined;
  }

  holder({ buffer }: Region): Expr | undefined {
    return this.#holders.get(buffer);
  }

  /** An element of a vector, or a scalar whatever the position. `known` holds those read at this position. */
  element(node: Expr, position: Operand, known = new Map<Expr, Operand>()): Operand {
    let value = known.get(node);
    if (value) return value;
    const { emit } = this.context;
    const binding = this.find(node)!;
    if (node.length === SCALAR) return binding as Operand;
    if (binding !== 'virtual') value = emit.load(binding as Region, position);
    else if (node.op === 'iota') value = position;
    else if (node.op === 'unset') value = literal(0, node.type);
    else value = this.compute(node, position, known);
    known.set(node, value);
    return value;
  }

  /** The element at `position + shift`, neither of them negative. Neighbours then share one address. */
  shifted(vector: Expr, position: Operand, shift: number): Operand {
    const { emit } = this.context;
    const binding = this.find(vector) as Region | 'virtual';
    if (binding === 'virtual') return this.element(vector, emit.offset(position, shift));
    return emit.load({ ...binding, offset: binding.offset + shift }, position);
  }

  /** One element of an element-wise operation, a gather or a lookup. */
  compute(node: Expr, position: Operand, known = new Map<Expr, Operand>()): Operand {
    const { emit, parameters, signature } = this.context;
    const read = (arg: Expr): Operand => this.element(arg, position, known);
    const [first, second] = node.args;
    switch (node.op) {
      case 'broadcast':
        return read(first);
      case 'gather': {
        const [base, shift] = second.args;
        if (second.op === 'add' && second.length === SCALAR && shift.op === 'constant') {
          const isInside =
            shift.value! >= 0 && isWithin(first, rangeOf(base)) && isWithin(first, rangeOf(second));
          if (isInside) return this.shifted(first, read(base), shift.value!);
        }
        return this.element(first, this.within(first, second, read(second)));
      }
      case 'lookup': {
        const entry = signature.inputs.get(node.name!)!.position;
        const at = emit.apply('clamp', 'int', read(first), emit.load(parameters, entry + 1, 'int'));
        return emit.load(parameters, emit.offset(emit.load(parameters, entry, 'int'), at));
      }
      default: {
        const amount = node.value === undefined ? [] : [literal(node.value)];
        return emit.apply(node.op as 'add', node.type, ...node.args.map(read), ...amount);
      }
    }
  }

  /** `position`, an element of `positions`, forced inside `vector` unless it is known to be there. */
  within(vector: Expr, positions: Expr, position: Operand): Operand {
    if (isWithin(vector, isLiteral(position) ? [position.value, position.value] : rangeOf(positions)))
      return position;
    return this.context.emit.apply('clamp', 'int', position, literal(vector.length - 1));
  }

  copy(vector: Expr, to: Region): Region {
    const { emit } = this.context;
    if (vector.op !== 'unset')
      emit.forEach(vector.length || 1, (k) => emit.store(to, k, this.element(vector, k)));
    return to;
  }

  /** Scratch memory that holds `vector` for each row: its own, or a copy. */
  inTile(vector: Expr): Buffer {
    const home = this.find(vector) as Region | 'virtual';
    if (home !== 'virtual' && home.buffer.space === 'scratch' && home.buffer.varying) return home.buffer;
    if (!this.#copies.has(vector))
      this.#copies.set(vector, this.copy(vector, this.context.emit.allocate('real', vector.length, true)));
    return this.#copies.get(vector)!.buffer;
  }

  /** Storage that starts as `vector` and that `writer` may change: the vector's own, if no one else reads it. */
  writable(vector: Expr, writer: Expr, varying: boolean): Region {
    const { emit, scopes } = this.context;
    const isLastUse =
      this.readers(vector).length === 1 && scopes.inputsOf(writer).filter((x) => x === vector).length === 1;
    const region = isLastUse ? this.reusable(vector, varying) : undefined;
    return this.own(region ?? this.copy(vector, emit.allocate(vector.type, vector.length, varying)));
  }
}
