// Two ways to give rows to a card's threads.
import { flatten, sizeOf, type Program } from '@kolmo/kernel/target';
import { planSums, type Deferred } from './deferred.js';
import { meetingBytes } from './product.js';
import { BLOCK_THREADS, REDUCE } from './routines.js';
import { teamReduce, type Reduce } from './team-reduce.js';
import { bytesOf, matrixRegisters, pitchOf, TEAM_ROWS, TEAM_THREADS, type Place } from './team.js';

/** Short vectors go in a thread's local memory, which the driver reserves for every thread the card could run. */
const LOCAL_BYTES = 2048;

export interface Schedule {
  /**
   * Alone, each thread takes one row at a time and has sums of its own. That suits many rows with few sums.
   * In a team, a block takes a tile of rows and has one set of sums: all its workers hold the same scalars,
   * and they divide the vectors between them. That suits a training batch.
   */
  readonly isTeam: boolean;
  readonly blockThreads: number;
  readonly blockRows: number;
  /** Global memory for each block, and the part to clear before a launch. The sums of all blocks come first. */
  readonly blockBytes: number;
  readonly clearedBytes: number;
  /** The matrices that `reduce` makes from their factors, and the global memory of those for each tile. */
  readonly deferred: readonly Deferred[];
  readonly keptBytes: number;
  readonly localBytes: number;
  readonly sharedBytes: number;
  /** Where each scratch buffer starts: among the bytes of one row, or of a team. */
  readonly places: readonly Place[];
  /** Sets %row and %stride, and the %scratch, %threads and %thread that locate a row's vectors. */
  readonly prologue: string;
  /** Come before and after the statements of one row. */
  readonly nextRow: readonly [begin: string, end: string];
  /** The entry point that adds up the sums. */
  readonly reduce: Reduce;
}

export const needsTeam = (program: Program): boolean =>
  flatten(program.body).some(({ kind }) => kind === 'outerSum' || kind === 'product');

export const scheduleOf = (program: Program, sharedBytes: number): Schedule =>
  needsTeam(program) ? inTeams(program, sharedBytes) : alone(program);

function alone(program: Program): Schedule {
  const sumBytes = 8 * program.sums;
  let [localBytes, rowBytes] = [0, sumBytes];
  const places = program.scratch.map((buffer): Place => {
    const bytes = 8 * Math.ceil((buffer.length * bytesOf(buffer, program)) / 8);
    return localBytes + bytes <= LOCAL_BYTES
      ? { space: 'local', offset: (localBytes += bytes) - bytes }
      : { space: 'global', offset: (rowBytes += bytes) - bytes };
  });
  return {
    isTeam: false,
    localBytes,
    sharedBytes: 0,
    places,
    blockThreads: BLOCK_THREADS,
    blockRows: BLOCK_THREADS,
    blockBytes: BLOCK_THREADS * rowBytes,
    clearedBytes: BLOCK_THREADS * sumBytes,
    deferred: [],
    keptBytes: 0,
    prologue: `mad.lo.u32 %thread, %block, ${BLOCK_THREADS}, %me; mov.u32 %row, %thread;
mul.lo.u32 %stride, %blocks, ${BLOCK_THREADS}; cvt.u64.u32 %threads, %stride; mov.pred %active, 1;
setp.ge.u32 %test, %row, %rows; @%test bra END;`,
    nextRow: ['', 'add.u32 %row, %row, %stride; setp.lt.u32 %test, %row, %rows; @%test bra ROW;'],
    reduce: { text: REDUCE, blocks: program.sums, threads: BLOCK_THREADS },
  };
}

function inTeams(program: Program, mostShared: number): Schedule {
  const statements = flatten(program.body);
  const unused = new Set(statements.map((each) => each.kind === 'outerSum' && each.transposed));
  // Whole lines of the cache, which also keeps the vectors after them aligned.
  const sumBytes = 128 * Math.ceil(program.sums / 16);
  // Shared memory starts with where products meet. The shortest vectors come next, since the longest are tapes.
  let [sharedBytes, globalBytes] = [meetingBytes(statements, program), 0];
  const places: Place[] = [];
  for (const buffer of program.scratch.toSorted((a, b) => a.length - b.length)) {
    const bytes = unused.has(buffer) ? 0 : buffer.length * pitchOf(bytesOf(buffer, program));
    places[buffer.id] =
      sharedBytes + bytes <= mostShared
        ? { space: 'shared', offset: (sharedBytes += bytes) - bytes }
        : { space: 'global', offset: (globalBytes += bytes) - bytes };
  }
  const [plan, size] = [planSums(program), sizeOf('real', program.precision)];
  const clearing = plan.own.map(
    ([first, last]) => `add.u32 %word, %me, ${first};
CLEAR${first}:
setp.le.u32 %test, %word, ${last}; mad.wide.u32 %address, %word, 8, %sums; @%test st.global.b64 [%address], 0;
add.u32 %word, %word, ${TEAM_THREADS}; @%test bra CLEAR${first};`,
  );
  return {
    isTeam: true,
    localBytes: 0,
    sharedBytes,
    places,
    blockThreads: TEAM_THREADS,
    blockRows: TEAM_ROWS,
    blockBytes: sumBytes + globalBytes,
    clearedBytes: 0,
    deferred: plan.deferred,
    keptBytes: plan.keptBytes,
    prologue: `.reg .b32 %worker, %tile, %left, %turn, %start, %end, %tiles;
.reg .b64 %sums, %pool, %kept;
.reg .pred %leads;
${matrixRegisters(size)}
ld.param.u64 %kept, [keptAt]; ld.param.u32 %start, [startRow]; ld.param.u32 %end, [endRow]; ld.param.u32 %tiles, [tileCount];
and.b32 %thread, %me, ${TEAM_ROWS - 1}; shr.u32 %worker, %me, ${Math.log2(TEAM_ROWS)}; setp.eq.u32 %leads, %worker, 0;
mad.lo.u32 %tile, %block, ${TEAM_ROWS}, %start; mul.lo.u32 %stride, %blocks, ${TEAM_ROWS}; mov.u64 %pool, pool;
cvt.u64.u32 %first, %block; cvt.u64.u32 %second, %blocks;
mad.lo.u64 %sums, %first, ${sumBytes}, %scratch; mad.lo.u64 %scratch, %second, ${sumBytes}, %scratch;
mad.lo.u64 %scratch, %first, ${globalBytes}, %scratch;
${clearing.join('\n')}`,
    // Every thread must reach every barrier, so those past the last row repeat it, and add nothing.
    nextRow: [
      `sub.u32 %left, %end, %tile; min.u32 %left, %left, ${TEAM_ROWS}; setp.lt.u32 %active, %thread, %left;
sub.u32 %word, %left, 1; min.u32 %row, %thread, %word; add.u32 %row, %row, %tile;`,
      'add.u32 %tile, %tile, %stride; setp.lt.u32 %test, %tile, %end; @%test bra ROW;',
    ],
    reduce: teamReduce(plan, sumBytes, size),
  };
}

/** The first worker adds %double to the sum at %address, one row after another so that bits repeat. */
export const addInTurn = (label: string): string => `mov.u32 %turn, 0;
${label}:
setp.eq.u32 %test, %turn, %me; @%test red.global.add.f64 [%address], %double; bar.warp.sync -1;
add.u32 %turn, %turn, 1; setp.lt.u32 %test, %turn, %left; @%test bra ${label};`;
