// Two ways to give rows to a card's threads.
import { flatten, paddedLength, sizeOf } from '@kolmo/kernel/target';
import type { Buffer, OuterSum, Program } from '@kolmo/kernel/target';
import { BLOCK_THREADS, REDUCE, reduceBlocks } from './routines.js';

/** Short vectors go in a thread's local memory, which the driver reserves for every thread the card could run. */
const LOCAL_BYTES = 2048;
export const [WARP, WARPS] = [32, 16];

export interface Schedule {
  /**
   * Alone, each thread takes one row at a time and has sums of its own. That suits many rows with few sums.
   * In a team, a block takes one warp's worth of rows and has one set of sums: all its warps hold the same
   * scalars, and they divide the vectors between them. That suits a training batch.
   */
  readonly isTeam: boolean;
  readonly blockThreads: number;
  readonly blockRows: number;
  /** Global memory for each block, and the part of that for its sums. The sums of all blocks come first. */
  readonly blockBytes: number;
  readonly blockSumBytes: number;
  readonly localBytes: number;
  /** Where each scratch buffer starts among the bytes of one row. */
  readonly places: readonly { readonly local: boolean; readonly offset: number }[];
  /** Sets %row and %stride, and the %scratch, %threads and %thread that locate a row's vectors. */
  readonly prologue: string;
  /** Come before and after the statements of one row. */
  readonly nextRow: readonly [begin: string, end: string];
  /** The entry point that adds up the sums, and how many blocks it takes. */
  readonly reduce: string;
  readonly reduceBlocks: number;
}

export const bytesOf = ({ type }: Buffer, { precision }: Program): number =>
  type === 'real' ? sizeOf(type, precision) : 4;

export function scheduleOf(program: Program): Schedule {
  const isTeam = flatten(program.body).some(({ kind }) => kind === 'outerSum');
  const sumBytes = 8 * program.sums;
  let [localBytes, rowBytes] = [0, isTeam ? 0 : sumBytes];
  const places = program.scratch.map((buffer) => {
    const bytes = 8 * Math.ceil((buffer.length * bytesOf(buffer, program)) / 8);
    const local = !isTeam && localBytes + bytes <= LOCAL_BYTES;
    return { local, offset: (local ? (localBytes += bytes) : (rowBytes += bytes)) - bytes };
  });
  const common = { isTeam, localBytes, places };
  if (!isTeam) {
    return {
      ...common,
      blockThreads: BLOCK_THREADS,
      blockRows: BLOCK_THREADS,
      blockBytes: BLOCK_THREADS * rowBytes,
      blockSumBytes: BLOCK_THREADS * sumBytes,
      prologue: `mad.lo.u32 %thread, %block, ${BLOCK_THREADS}, %me; mov.u32 %row, %thread;
mul.lo.u32 %stride, %blocks, ${BLOCK_THREADS}; cvt.u64.u32 %threads, %stride; mov.pred %active, 1;
setp.ge.u32 %test, %row, %rows; @%test bra END;`,
      nextRow: ['', 'add.u32 %row, %row, %stride; setp.lt.u32 %test, %row, %rows; @%test bra ROW;'],
      reduce: REDUCE,
      reduceBlocks: program.sums,
    };
  }
  return {
    ...common,
    blockThreads: WARP * WARPS,
    blockRows: WARP,
    blockBytes: sumBytes + WARP * rowBytes,
    blockSumBytes: sumBytes,
    prologue: `.reg .b32 %warp, %tile, %left, %entry, %turn;
.reg .b64 %sums, %first, %second;
.reg .b${8 * sizeOf('real', program.precision)} %a, %b, %product;
.reg .pred %leads;
and.b32 %thread, %me, ${WARP - 1}; shr.u32 %warp, %me, ${Math.log2(WARP)}; setp.eq.u32 %leads, %warp, 0;
mul.lo.u32 %tile, %block, ${WARP}; mul.lo.u32 %stride, %blocks, ${WARP}; mov.u64 %threads, ${WARP};
cvt.u64.u32 %first, %block; cvt.u64.u32 %second, %blocks;
mad.lo.u64 %sums, %first, ${sumBytes}, %scratch; mad.lo.u64 %scratch, %second, ${sumBytes}, %scratch;
mad.lo.u64 %scratch, %first, ${WARP * rowBytes}, %scratch;`,
    // Every thread must reach every barrier, so those past the last row repeat it, and add nothing.
    nextRow: [
      `sub.u32 %left, %rows, %tile; min.u32 %left, %left, ${WARP}; setp.lt.u32 %active, %thread, %left;
sub.u32 %word, %left, 1; min.u32 %row, %thread, %word; add.u32 %row, %row, %tile;`,
      'add.u32 %tile, %tile, %stride; setp.lt.u32 %test, %tile, %rows; @%test bra ROW;',
    ],
    reduce: reduceBlocks(program.sums),
    reduceBlocks: Math.ceil(program.sums / BLOCK_THREADS),
  };
}

/** The first warp adds %double to the sum at %address, one row after another so that bits repeat. */
export const addInTurn = (label: string): string => `mov.u32 %turn, 0;
${label}:
setp.eq.u32 %test, %turn, %me; @%test red.global.add.f64 [%address], %double; bar.warp.sync -1;
add.u32 %turn, %turn, 1; setp.lt.u32 %test, %turn, %left; @%test bra ${label};`;

/** A team's outer product: `right` is transposed, and then each thread takes entries, with a loop over the rows. */
export function teamOuterSum(
  { left, right, transposed }: OuterSum,
  position: string,
  program: Program,
  { places }: Schedule,
  label: string,
): string {
  const [size, width] = [bytesOf(right, program), right.length];
  const [real, stride] = [`f${8 * size}`, size * paddedLength(width)];
  const point = (pointer: string, { id }: Buffer, index: string, by: number): string =>
    `mad.wide.u32 ${pointer}, ${index}, ${by}, %scratch; add.u64 ${pointer}, ${pointer}, ${WARP * places[id].offset};`;
  return `mov.u32 %entry, %warp;
${label}COPY:
setp.ge.u32 %test, %entry, ${width}; @%test bra ${label}COPIED;
${point('%first', right, '%entry', WARP * size)} mad.wide.u32 %first, %thread, ${size}, %first;
${point('%second', transposed, '%thread', stride)} mad.wide.u32 %second, %entry, ${size}, %second;
ld.global.${real} %a, [%first]; st.global.${real} [%second], %a;
add.u32 %entry, %entry, ${WARPS}; bra ${label}COPY;
${label}COPIED:
bar.sync 0; mov.u32 %entry, %me;
${label}ENTRY:
setp.ge.u32 %test, %entry, ${left.length * width}; @%test bra ${label}DONE;
div.u32 %word, %entry, ${width}; ${point('%first', left, '%word', WARP * size)}
rem.u32 %word, %entry, ${width}; ${point('%second', transposed, '%word', size)}
mov.b${8 * size} %product, 0; mov.u32 %turn, 0;
${label}ROW:
ld.global.${real} %a, [%first]; ld.global.${real} %b, [%second]; fma.rn.${real} %product, %a, %b, %product;
add.u64 %first, %first, ${size}; add.u64 %second, %second, ${stride};
add.u32 %turn, %turn, 1; setp.lt.u32 %test, %turn, %left; @%test bra ${label}ROW;
${size === 8 ? 'mov.b64' : 'cvt.f64.f32'} %double, %product;
add.u32 %word, %entry, ${position}; mad.wide.u32 %address, %word, 8, %sums; red.global.add.f64 [%address], %double;
add.u32 %entry, %entry, ${WARP * WARPS}; bra ${label}ENTRY;
${label}DONE:`;
}
