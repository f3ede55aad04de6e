// Prepares a program for SIMD: cuts it into stages over a tile of rows, and gives memory to what passes between them.
import { InputError } from '../errors.js';
import { literal } from './emitter.js';
import { flatten, sizeOf, variablesRead } from './program.js';
import type { Buffer, Program, Statement, Variable } from './program.js';
import { neededBy, setBy, stage, type Step } from './stages.js';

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
  /** Each row of the tile has running sums of its own, or else, beside an `outerSum`, all share one set. */
  readonly sumLanes: number;
}

/** Tiles shrink until their scratch memory fits a second-level cache. */
const CACHE_BYTES = 512 * 1024;
/** Below this many rows a stage has too few passes to overlap, which costs more than streaming a long tape. */
const SHORT_TILE = 32;
const STREAMED_BYTES = 8 * 2 ** 20;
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

/** Gives scratch memory to every varying variable that outlives its `lanes` loop. */
function spill(body: Statement[], scratch: Buffer[]): Statement[] {
  const readers = new Map<Variable, Set<Statement>>();
  for (const statement of flatten(body)) {
    const reads =
      statement.kind === 'lanes'
        ? statement.body.flatMap(neededBy)
        : statement.kind === 'exitUnless'
          ? variablesRead(statement)
          : [];
    for (const read of reads) readers.set(read, (readers.get(read) ?? new Set()).add(statement));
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
    const inner = statement.body.flatMap((step): Step[] => {
      const missing = [...new Set(neededBy(step))].filter((read) => read.varying && !held.has(read));
      const loads = missing.map((target): Step => ({
        kind: 'load',
        target,
        buffer: slotOf(target),
        position,
      }));
      for (const read of missing) held.add(read);
      const stores = setBy(step).flatMap((value): Step[] => {
        held.add(value);
        const others = [...(readers.get(value) ?? [])].filter((reader) => reader !== statement);
        // A changing value that only this stage reads still needs memory if the stage starts by loading it.
        if (others.length === 0 && !(value.mutable && slots.has(value))) return [];
        if (!value.mutable) unread.set(value, new Set(others));
        return [{ kind: 'store', buffer: slotOf(value), position, value }];
      });
      return [...loads, step, ...stores];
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
  // Every tile reads and writes all the sums of an outer product, so a short one saves no traffic.
  const sharesSums = flatten(body).some(({ kind }) => kind === 'outerSum');
  const room = (tile: number): number =>
    sharesSums ? STREAMED_BYTES + 8 * program.sums : tile > SHORT_TILE ? CACHE_BYTES : STREAMED_BYTES;
  let { tile } = options;
  while (tile > options.group && tile * rowBytes > room(tile)) tile /= 2;
  const sumLanes = sharesSums ? 1 : tile;
  return { ...program, body, scratch, tile, sumLanes, ...layOut({ scratch, precision }, tile) };
}
