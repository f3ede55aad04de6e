// The shape of a team: a block of threads that takes a tile of rows. A worker is one thread for each of those rows.
import { sizeOf, type Buffer, type Program } from '@kolmo/kernel/target';

/** Few rows, so that a training batch still spreads over a whole card. */
export const TEAM_ROWS = 8;
export const TEAM_THREADS = 512;
export const TEAM_WORKERS: number = TEAM_THREADS / TEAM_ROWS;
/** The most bytes that one instruction loads or stores. */
export const WIDEST = 16;

export interface Place {
  readonly space: 'local' | 'shared' | 'global';
  readonly offset: number;
}

export const bytesOf = ({ type }: Buffer, { precision }: Program): number =>
  type === 'real' ? sizeOf(type, precision) : 4;

/** From one element of a team's vector to the next. The padding puts neighbours in different banks of shared memory. */
export const pitchOf = (bytes: number): number => TEAM_ROWS * bytes + WIDEST;

/** The register that a place's offset counts from. */
export const pointer = ({ space }: Place): string => (space === 'shared' ? '%pool' : '%scratch');

/** Points the register `to` at the first row of a vector's `element`. `size` is the bytes of a real, here and below. */
export const pointAt = (to: string, place: Place, element: string, size: number): string =>
  `mad.wide.u32 ${to}, ${element}, ${pitchOf(size)}, ${pointer(place)}; add.u64 ${to}, ${to}, ${place.offset};`;

/** What the code for matrices works in. */
export const matrixRegisters = (size: number): string => `.reg .b32 %item, %slot, %top, %split, %count;
.reg .b64 %first, %second, %matrix, %from<4>;
.reg .f64 %fetched<20>;
.reg .f${8 * size} %a<32>, %b<32>, %c<32>;`;

export const times = (count: number, line: (k: number) => string): string =>
  Array.from({ length: count }, (_, k) => line(k)).join('\n');

/** Loads or stores `count` registers from number `first` on, in the widest instructions that there are. */
export function transfer(
  op: string,
  size: number,
  [name, first, count]: [string, number, number],
  address: string,
  offset = 0,
): string {
  const width = WIDEST / size;
  return times(count / width, (k) => {
    const names = Array.from({ length: width }, (_, i) => `${name}${first + k * width + i}`).join(', ');
    const operands = [`{${names}}`, `[${address}+${offset + k * WIDEST}]`];
    const ordered = op.startsWith('st.') ? operands.toReversed() : operands;
    return `${op}.v${width}.f${8 * size} ${ordered.join(', ')};`;
  });
}

/** Moves a real of `size` bytes to a float64 register. */
export const widen = (size: number, to: string, from: string): string =>
  `${size === 8 ? 'mov.b64' : 'cvt.f64.f32'} ${to}, ${from};`;
