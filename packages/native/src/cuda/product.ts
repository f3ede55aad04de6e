// A team's product with a matrix. Each entry is read once, by a thread that multiplies all the tile's rows by it.
import { sizeOf, type Product, type Program, type Statement } from '@kolmo/kernel/target';
import { pitchOf, pointAt, TEAM_ROWS, TEAM_THREADS, times, transfer, WIDEST, type Place } from './team.js';

/** A thread's sums fill at most this many bytes of registers, and it has this many entries on their way at once. */
const [SUM_BYTES, IN_FLIGHT] = [128, 20];
/** At least so many threads share an element's terms, if it has them: they read neighbouring entries of a row. */
const [FEWEST_SPLITS, MOST_SPLITS] = [8, 32];

/**
 * The result is made a `band` at a time. A thread takes `each` of its elements, `slots` apart, and one in `splits` of
 * their terms. The threads' sums then meet in shared memory, as `pieces` of the widest size.
 */
function shapeOf(
  { vector, result }: Product,
  size: number,
): Record<'each' | 'slots' | 'band' | 'splits' | 'pieces', number> {
  const [height, width] = [result.length, vector.length];
  const [mostEach, mostSlots] = [SUM_BYTES / size / TEAM_ROWS, TEAM_THREADS / FEWEST_SPLITS];
  // One slot is left for padding, so that the sums fit the shared memory of every card.
  const wanted = Math.ceil(height / Math.ceil(height / (mostEach * (mostSlots - 1))));
  const each = Math.ceil(wanted / (wanted > mostSlots ? mostSlots - 1 : mostSlots));
  const slots = Math.ceil(wanted / each);
  const useful = Math.min(Math.max(width / 4, FEWEST_SPLITS), MOST_SPLITS, TEAM_THREADS / slots);
  const splits = width < FEWEST_SPLITS ? 1 : 2 ** Math.floor(Math.log2(each > 1 ? FEWEST_SPLITS : useful));
  return { each, slots, band: each * slots, splits, pieces: (each * TEAM_ROWS * size) / WIDEST };
}

/** An odd count of slots puts the sums of neighbouring splits in different banks. */
const padded = (slots: number): number => slots | 1;

/** The shared memory in which the sums of any of these products meet. */
export function meetingBytes(statements: readonly Statement[], { precision }: Program): number {
  return statements.reduce((most, statement) => {
    if (statement.kind !== 'product') return most;
    const { pieces, splits, slots } = shapeOf(statement, sizeOf('real', precision));
    return Math.max(most, pieces * splits * padded(slots) * WIDEST);
  }, 0);
}

/** The matrix starts at %address. `size` is the bytes of a real. */
export function teamProduct(product: Product, places: readonly Place[], size: number, label: string): string {
  const { vector, result, down, across } = product;
  const [height, width, real] = [result.length, vector.length, `f${8 * size}`];
  const { each, slots, band, splits, pieces } = shapeOf(product, size);
  const [from, to] = [places[vector.id], places[result.id]];
  const [entryStep, vectorStep] = [8 * splits * across, splits * pitchOf(size)];

  /** So many terms of each element, and then it moves on. */
  const terms = (count: number): string => `
${times(count * each, (k) => `ld.global.nc.f64 %fetched${k}, [%from${k % each}+${Math.floor(k / each) * entryStep}];`)}
${times(count, term)}
${times(each, (i) => `add.u64 %from${i}, %from${i}, ${count * entryStep};`)} add.u64 %second, %second, ${count * vectorStep};`;
  const term = (
    k: number,
  ): string => `${transfer(`ld.${from.space}`, size, ['%b', 0, TEAM_ROWS], '%second', k * vectorStep)}
${times(
  each,
  (i) => `${size === 8 ? 'mov.b64' : 'cvt.rn.f32.f64'} %a0, %fetched${k * each + i};
${times(TEAM_ROWS, (row) => `fma.rn.${real} %c${i * TEAM_ROWS + row}, %a0, %b${row}, %c${i * TEAM_ROWS + row};`)}`,
)}`;

  // The terms that every thread has are taken in equal runs, and the first threads have one more.
  const steps = Math.floor(width / splits);
  const run = Math.floor(steps / Math.ceil(steps / Math.floor(IN_FLIGHT / each)));
  const allTerms = `mov.u32 %count, ${Math.floor(steps / run)};
${label}RUN:
.pragma "nounroll";
${terms(run)}
sub.u32 %count, %count, 1; setp.ne.u32 %test, %count, 0; @%test bra ${label}RUN;
mov.u32 %count, ${steps % run}; setp.lt.u32 %test, %split, ${width % splits}; @%test add.u32 %count, %count, 1;
${label}REST:
.pragma "nounroll";
setp.eq.u32 %test, %count, 0; @%test bra ${label}SUMMED;
${terms(1)}
sub.u32 %count, %count, 1; bra ${label}REST;
${label}SUMMED:`;

  const lanes = WIDEST / size;
  const pieceBytes = splits * padded(slots) * WIDEST;
  // Neighbouring threads read neighbouring entries, whichever way the matrix lies.
  const coordinates =
    across === 1
      ? `rem.u32 %split, %me, ${splits}; div.u32 %slot, %me, ${splits};`
      : `rem.u32 %slot, %me, ${slots}; div.u32 %split, %me, ${slots};`;
  return `mov.b64 %matrix, %address; mov.u32 %top, 0;
${label}BAND:
setp.ge.u32 %test, %me, ${slots * splits}; @%test bra ${label}MEET;
${coordinates}
${times(each * TEAM_ROWS, (k) => `mov.b${8 * size} %c${k}, 0;`)}
${times(
  each,
  (i) => `add.u32 %word, %top, %slot; add.u32 %word, %word, ${i * slots}; min.u32 %word, %word, ${height - 1};
mad.wide.u32 %from${i}, %word, ${8 * down}, %matrix; mad.wide.u32 %from${i}, %split, ${8 * across}, %from${i};`,
)}
${pointAt('%second', from, '%split', size)}
${allTerms}
mad.lo.u32 %word, %split, ${padded(slots)}, %slot; mad.wide.u32 %first, %word, ${WIDEST}, %pool;
${times(pieces, (k) => transfer('st.shared', size, ['%c', k * lanes, lanes], '%first', k * pieceBytes))}
${label}MEET:
bar.sync 0;
rem.u32 %slot, %me, ${slots}; div.u32 %item, %me, ${slots};
div.u32 %word, %item, ${pieces / each}; mad.lo.u32 %word, %word, ${slots}, %slot; add.u32 %word, %word, %top;
setp.lt.u32 %test, %item, ${pieces}; selp.b32 %word, %word, ${height}, %test;
setp.ge.u32 %test, %word, ${height}; @%test bra ${label}MET;
${pointAt('%second', to, '%word', size)} rem.u32 %word, %item, ${pieces / each}; mad.wide.u32 %second, %word, ${WIDEST}, %second;
mad.wide.u32 %first, %item, ${pieceBytes}, %pool; mad.wide.u32 %first, %slot, ${WIDEST}, %first;
${transfer('ld.shared', size, ['%c', 0, lanes], '%first')}
${times(
  splits - 1,
  (k) => `${transfer('ld.shared', size, ['%a', 0, lanes], '%first', (k + 1) * padded(slots) * WIDEST)}
${times(lanes, (i) => `add.${real} %c${i}, %c${i}, %a${i};`)}`,
)}
${transfer(`st.${to.space}`, size, ['%c', 0, lanes], '%second')}
${label}MET:
${height > band ? `bar.sync 0; add.u32 %top, %top, ${band}; setp.lt.u32 %test, %top, ${height}; @%test bra ${label}BAND;` : ''}`;
}
