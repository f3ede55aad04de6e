// Prepares a program for SIMD. Each stretch of varying statements becomes short loops over a tile of rows:
// a processor overlaps the independent passes of a short loop, but not those of one long dependent chain.
import { InputError } from '../errors.js';
import { literal } from './emitter.js';
import { flatten, sizeOf, variablesRead } from './program.js';
import type { Buffer, Program, Simple, Statement, Variable } from './program.js';

export interface TilingOptions {
  /** Rows in one pass of a `lanes` loop. */
  readonly group: number;
  /** The most rows in a tile. */
  readonly tile: number;
  /** About how many statements a `lanes` loop should hold. */
  readonly stage: number;
}

export interface Layout {
  /** Where each scratch buffer starts. */
  readonly offsets: readonly number[];
  readonly bytes: number;
}

export interface TiledProgram extends Program, Layout {
  readonly tile: number;
}

/** Tiles shrink until their scratch memory fits a second-level cache. */
const CACHE_BYTES = 512 * 1024;
export const MAX_SCRATCH_BYTES = 2 ** 30;
const ALIGNMENT = 64;

export function layOut({ scratch, precision }: Pick<Program, 'scratch' | 'precision'>, tile: number): Layout {
  let bytes = 0;
  const offsets = scratch.map(({ type, length, varying }) => {
    const start = bytes;
    bytes += Math.ceil((sizeOf(type, precision) * length * (varying ? tile : 1)) / ALIGNMENT) * ALIGNMENT;
    return start;
  });
  if (bytes > MAX_SCRATCH_BYTES) {
    const [needed, limit] = [bytes, MAX_SCRATCH_BYTES].map((size) => Math.ceil(size / 2 ** 20));
    throw new InputError(
      `This formula needs ${needed} MB of working memory a thread; the limit is ${limit} MB.`,
    );
  }
  return { offsets, bytes };
}

const isVarying = (statement: Simple): boolean =>
  statement.kind === 'store' ? statement.buffer.varying : statement.target.varying;

/** Cuts a stretch into stages of about `size` statements, each time where the fewest values are live. */
function split(stretch: readonly Simple[], size: number): Simple[][] {
  const lastRead = new Map<Variable, number>();
  stretch.forEach((statement, k) => variablesRead(statement).forEach((read) => lastRead.set(read, k)));
  const stages: Simple[][] = [];
  let start = 0;
  while (stretch.length - start > 1.5 * size) {
    const live = new Set<Variable>();
    let [cut, fewest] = [start + size, Infinity];
    for (let k = start; k < start + 1.25 * size; k++) {
      const statement = stretch[k];
      if (statement.kind !== 'store' && lastRead.has(statement.target)) live.add(statement.target);
      for (const read of variablesRead(statement)) if (lastRead.get(read) === k) live.delete(read);
      // A cut after a product would keep it from fusing with its sum.
      const cost = live.size + (statement.kind === 'set' && statement.op === 'mul' ? 1 : 0);
      if (k >= start + size / 2 && cost <= fewest) [cut, fewest] = [k + 1, cost];
    }
    stages.push(stretch.slice(start, cut));
    start = cut;
  }
  return [...stages, stretch.slice(start)];
}

/** Moves shared statements ahead of the varying ones around them, and wraps those in `lanes` loops. */
function stage(statements: readonly Statement[], size: number): Statement[] {
  const staged: Statement[] = [];
  let stretch: Simple[] = [];
  // A shared value that changes must do so after the varying statements that read the old one.
  let postponed: Simple[] = [];
  const flush = (): void => {
    if (stretch.length > 0) for (const body of split(stretch, size)) staged.push({ kind: 'lanes', body });
    staged.push(...postponed);
    [stretch, postponed] = [[], []];
  };
  for (const statement of statements) {
    if (statement.kind === 'for' || statement.kind === 'exitUnless' || statement.kind === 'lanes') {
      flush();
      staged.push(statement.kind === 'for' ? { ...statement, body: stage(statement.body, size) } : statement);
      continue;
    }
    const readsChange = (change: Simple): boolean =>
      change.kind === 'store'
        ? statement.kind === 'load' && statement.buffer === change.buffer
        : variablesRead(statement).includes(change.target);
    if (postponed.some(readsChange)) flush();
    if (isVarying(statement)) stretch.push(statement);
    else if (statement.kind === 'store' || statement.target.mutable) postponed.push(statement);
    else staged.push(statement);
  }
  flush();
  return staged;
}

/** Gives scratch memory to every varying variable that outlives its `lanes` loop. */
function spill(body: Statement[], scratch: Buffer[]): Statement[] {
  const readers = new Map<Variable, Set<Statement>>();
  for (const statement of flatten(body)) {
    const parts =
      statement.kind === 'lanes' ? statement.body : statement.kind === 'exitUnless' ? [statement] : [];
    for (const read of parts.flatMap(variablesRead))
      readers.set(read, (readers.get(read) ?? new Set()).add(statement));
  }
  const slots = new Map<Variable, Buffer>();
  const free: Record<string, Buffer[]> = { real: [], int: [], bool: [] };
  const slotOf = (variable: Variable): Buffer => {
    const { type, mutable } = variable;
    if (!slots.has(variable)) {
      const used = mutable ? undefined : free[type].pop();
      if (!used) scratch.push({ space: 'scratch', id: scratch.length, type, length: 1, varying: true });
      slots.set(variable, used ?? scratch[scratch.length - 1]);
    }
    return slots.get(variable)!;
  };

  function visit(statements: readonly Statement[]): Statement[] {
    // A value made in this block is dead once the statements that hold all its readers have run.
    const unread = new Map<Variable, Set<Statement>>();
    return statements.map((statement): Statement => {
      const rebuilt = rebuild(statement, unread);
      const passed = statement.kind === 'for' ? flatten([statement]) : [statement];
      for (const [variable, pending] of unread) {
        for (const reader of passed) pending.delete(reader);
        if (pending.size > 0) continue;
        free[variable.type].push(slotOf(variable));
        unread.delete(variable);
      }
      return rebuilt;
    });
  }

  function rebuild(statement: Statement, unread: Map<Variable, Set<Statement>>): Statement {
    if (statement.kind === 'for') return { ...statement, body: visit(statement.body) };
    if (statement.kind === 'exitUnless' && statement.condition.varying) {
      return { ...statement, from: slotOf(statement.condition) };
    }
    if (statement.kind !== 'lanes') return statement;
    const held = new Set<Variable>();
    const position = literal(0);
    const inner = statement.body.flatMap((simple): Simple[] => {
      const missing = [...new Set(variablesRead(simple))].filter((read) => read.varying && !held.has(read));
      const loads = missing.map((target): Simple => ({
        kind: 'load',
        target,
        buffer: slotOf(target),
        position,
      }));
      for (const read of missing) held.add(read);
      if (simple.kind === 'store') return [...loads, simple];
      const value = simple.target;
      held.add(value);
      const others = [...(readers.get(value) ?? [])].filter((reader) => reader !== statement);
      if (!value.mutable && others.length === 0) return [...loads, simple];
      if (!value.mutable) unread.set(value, new Set(others));
      return [...loads, simple, { kind: 'store', buffer: slotOf(value), position, value }];
    });
    return { kind: 'lanes', body: inner };
  }

  return visit(body);
}

export function tileProgram(program: Program, options: TilingOptions): TiledProgram {
  const scratch = [...program.scratch];
  const body = spill(stage(program.body, options.stage), scratch);
  const { precision } = program;
  const rowBytes = scratch.reduce(
    (sum, x) => sum + (x.varying ? x.length * sizeOf(x.type, precision) : 0),
    0,
  );
  let { tile } = options;
  while (tile > options.group && tile * rowBytes > CACHE_BYTES) tile /= 2;
  return { ...program, body, scratch, tile, ...layOut({ scratch, precision }, tile) };
}
