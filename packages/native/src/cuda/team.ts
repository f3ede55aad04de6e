// The shape of a team: a block of threads that takes a tile of rows. A worker is one thread for each of those rows.
import { sizeOf, type Buffer, type Program } from '@kolmo/kernel/target';

/** Few rows, so that a training batch still spreads over much of a card. */
export const TEAM_ROWS = 16;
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
