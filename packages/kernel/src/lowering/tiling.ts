// Prepares a program for SIMD: cuts it into stages over a tile of rows, and gives memory to what passes between them.
import { type Layout, layOut } from './layout.js';
import { flatten, sizeOf } from './program.js';
import type { Program } from './program.js';
import { spill } from './spill.js';
import { stage } from './stages.js';

export interface TilingOptions {
  /** Rows in one pass of a `lanes` loop. */
  readonly group: number;
  /** The most rows in a tile. */
  readonly tile: number;
  /** About how many statements a `lanes` loop should hold. */
  readonly stage: number;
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
  return { ...program, body, scratch, tile, sumLanes, ...layOut({ scratch, precision }, tile, body) };
}
