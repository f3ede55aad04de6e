// Many trades in one kernel. Trades of one kind are a loop over a table, so the code does not grow with their number.
import { add, broadcast, column, defineKernel, eq, expm1, gather, gt, intParameter } from '@kolmo/kernel';
import { lookup, loop, mul, parameter, run, scatterAdd, select, toReal } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions, Value } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { merged, pieceFormula, pieceTables, type PlacedPiece } from '../stand-in/formula.js';
import type { Piece } from '../stand-in/learn.js';
import type { Factor, TradeFormula } from '../trade.js';
import type { Position } from './position.js';

type Parameters = Readonly<Record<string, number | Float64Array>>;

/** How scenarios are written down: `width` numbers for each, from which a kernel works out its shocks. */
export interface Coding {
  readonly width: number;
  readonly parameters: Parameters;
  shocks(code: Expr): Expr;
}

export const plainCoding = (width: number): Coding => ({ width, parameters: {}, shocks: (code) => code });

export interface Entry {
  readonly position: Position;
  readonly formula?: (TradeFormula & { readonly parameters?: Parameters }) | undefined;
  readonly pieces?: readonly Piece[] | undefined;
}

/** Members that share their code. Each adds its value and its cover to the trade in its slot. */
interface Family {
  readonly slots: readonly number[];
  readonly parameters: Parameters;
  member(k: Expr, shocks: Expr, moves: Expr): { value: Value; cover: Value };
}

interface Program {
  readonly kernel: Kernel<'value', never>;
  readonly parameters: Parameters;
}

const LIMITS = { kinds: 24, trades: 2048 };

/** Compiled code is kept by the kernel object, and the next date or job often has the same one. */
const kernels = /* @__PURE__ */ structureCache<Kernel<'value', never>>(16);

export function sharedKernel(value: Expr): Kernel<'value', never> {
  const kernel = defineKernel({ outputs: { value } });
  return kernels(JSON.stringify(kernel), () => kernel);
}

function kindOf({ position, formula }: Entry): string {
  if (!formula) return `${position.factors.length}`;
  const inputs = position.inputs.map(({ name, axis }) => [name, axis >= 0]);
  return JSON.stringify([formula.key, inputs, Object.keys(formula.terms ?? {})]);
}

function byKind(entries: readonly Entry[]): Entry[][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries)
    if (!groups.get(kindOf(entry))?.push(entry)) groups.set(kindOf(entry), [entry]);
  return [...groups.keys()].sort().map((kind) => groups.get(kind)!);
}

function formulaFamily(entries: readonly Entry[], name: string, first: number, time: number): Family {
  const rows = entries.map(({ position, formula }) => [
    position.quantity,
    ...position.inputs.flatMap((input) => {
      const { level, slope } = position.lineOf(input, time);
      return [level, slope, position.factors[input.axis] ?? 0];
    }),
    ...Object.values(formula!.terms ?? {}),
  ]);
  const [{ position, formula }] = entries;
  return {
    slots: entries.map((_, k) => first + k),
    parameters: { ...formula!.parameters, [name]: Float64Array.from(rows.flat()) },
    member(k, _, moves) {
      let read = 0;
      const next = (): Expr => lookup(name, add(mul(k, rows[0].length), read++));
      const quantity = next();
      const inputs = position.inputs.map((input) => {
        const [level, slope, factor] = [next(), next(), next()];
        return [input.name, input.axis < 0 ? level : add(level, mul(slope, gather(moves, factor)))];
      });
      const terms = Object.keys(formula!.terms ?? {}).map((term) => [term, next()]);
      return { value: mul(quantity, formula!.price(Object.fromEntries([...inputs, ...terms]))), cover: 1 };
    },
  };
}

function pieceFamily(entries: readonly Entry[], name: string, first: number, isSummed: boolean): Family {
  const axes = entries[0].position.factors.length;
  const own = entries.flatMap(({ position: { factors, quantity }, pieces }, k) =>
    pieces!.map(({ box, terms }) => ({
      factors,
      box,
      terms: terms.map(({ degrees, coefficient }) => ({ degrees, coefficient: quantity * coefficient })),
      count: 1,
      slot: first + k,
    })),
  );
  const pieces: (PlacedPiece & { count: number; slot?: number })[] = isSummed ? merged(own) : own;
  return {
    slots: pieces.map(({ slot = 0 }) => slot),
    parameters: { ...pieceTables(pieces, axes), [name]: Float64Array.from(pieces, ({ count }) => count) },
    member(k, shocks) {
      const { value, isInside } = pieceFormula(k, axes, shocks);
      return { value: select(isInside, value, 0), cover: select(isInside, lookup(name, k), 0) };
    },
  };
}

export class Book {
  /** In the order of the columns of `each`. */
  readonly positions: readonly Position[];
  readonly #kinds: readonly Entry[][];
  readonly #totals = new Map<Coding, Program>();
  #each?: Program;

  constructor(
    entries: readonly Entry[],
    private readonly factors: readonly Factor[],
    private readonly time: number,
  ) {
    this.#kinds = byKind(entries);
    this.positions = this.#kinds.flat().map(({ position }) => position);
  }

  /** The value of all its trades in each scenario, or NaN where any has none here. */
  async totals(coding: Coding, codes: Float64Array, options: RunOptions): Promise<Float64Array> {
    if (!this.#totals.has(coding)) this.#totals.set(coding, this.#program(coding, true));
    const { kernel, parameters } = this.#totals.get(coding)!;
    const call = { rows: codes.length / coding.width, parameters, columns: { code: codes } };
    return (await run(kernel, call, options)).outputs.value;
  }

  /** A row for each scenario, with the value of each trade or NaN. */
  async each(shocks: Float64Array, options: RunOptions): Promise<Float64Array> {
    const { length: width } = this.factors;
    const { kernel, parameters } = (this.#each ??= this.#program(plainCoding(width), false));
    const call = { rows: shocks.length / width, parameters, columns: { code: shocks } };
    return (await run(kernel, call, options)).outputs.value;
  }

  #program(coding: Coding, isSummed: boolean): Program {
    const { factors, positions } = this;
    const shocks = coding.shocks(column('code', coding.width));
    const moves = select(gt(parameter('isLog', factors.length), 0), expm1(shocks), shocks);
    const parameters = {
      ...coding.parameters,
      isLog: Float64Array.from(factors, ({ shock }) => Number(shock === 'log')),
      trades: positions.length,
    };
    const zero = isSummed ? toReal(0) : broadcast(0, positions.length);
    let [state, first] = [{ value: zero, cover: zero }, 0];
    this.#kinds.forEach((entries, i) => {
      const family = entries[0].formula
        ? formulaFamily(entries, `table ${i}`, first, this.time)
        : pieceFamily(entries, `table ${i}`, first, isSummed);
      first += entries.length;
      const { slots } = family;
      Object.assign(parameters, family.parameters, { [`slots ${i}`]: slots, [`members ${i}`]: slots.length });
      state = loop({
        count: intParameter(`members ${i}`),
        state,
        step(sums, k) {
          const { value, cover } = family.member(k, shocks, moves);
          const plus = (sum: Expr, part: Value): Expr =>
            isSummed ? add(sum, part) : scatterAdd(sum, lookup(`slots ${i}`, k), part);
          return { value: plus(sums.value, value), cover: plus(sums.cover, cover) };
        },
      });
    });
    const isCovered = eq(state.cover, isSummed ? parameter('trades') : 1);
    return { kernel: sharedKernel(select(isCovered, state.value, NaN)), parameters };
  }
}

/** As few as keep each kernel's code and memory small. */
export function booksOf(entries: readonly Entry[], factors: readonly Factor[], time: number): Book[] {
  const groups: Entry[][] = [];
  let kinds = Infinity;
  for (const kind of byKind(entries)) {
    kinds++;
    for (const entry of kind) {
      if (kinds > LIMITS.kinds || groups.at(-1)!.length === LIMITS.trades) [kinds] = [1, groups.push([])];
      groups.at(-1)!.push(entry);
    }
  }
  return groups.map((group) => new Book(group, factors, time));
}
