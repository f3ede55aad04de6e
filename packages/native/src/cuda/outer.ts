// A team's outer products. `size` is the bytes of a real.
import type { Buffer, OuterSum } from '@kolmo/kernel/target';
import type { Deferred } from './deferred.js';
import {
  pitchOf,
  pointAt,
  TEAM_ROWS,
  TEAM_THREADS,
  TEAM_WORKERS,
  times,
  transfer,
  widen,
  WIDEST,
  type Place,
} from './team.js';

/** Copies the factors of one of a matrix's terms to their slabs, with zeros for the rows past the last. */
export function keepFactors(
  statement: OuterSum,
  { terms, height, slabs, slabBytes, bytesBefore }: Deferred,
  places: readonly Place[],
  size: number,
  label: string,
): string {
  const [bits, slabRows] = [`b${8 * size}`, WIDEST / size];
  const copy = (
    { id, length }: Buffer,
    offset: number,
  ): string => `${pointAt('%first', places[id], '%worker', size)}
mad.wide.u32 %first, %thread, ${size}, %first; mad.wide.u32 %second, %worker, ${WIDEST}, %matrix; mov.u32 %item, %worker;
${label}COPY${offset}:
setp.ge.u32 %test, %item, ${length}; @%test bra ${label}COPIED${offset};
ld.${places[id].space}.${bits} %a0, [%first]; selp.${bits} %a0, %a0, 0, %active; st.global.${bits} [%second+${offset}], %a0;
add.u64 %first, %first, ${TEAM_WORKERS * pitchOf(size)}; add.u64 %second, %second, ${TEAM_WORKERS * WIDEST};
add.u32 %item, %item, ${TEAM_WORKERS}; bra ${label}COPY${offset};
${label}COPIED${offset}:`;
  return `sub.u32 %word, %tile, %start; div.u32 %word, %word, ${TEAM_ROWS};
mad.lo.u32 %word, %word, ${slabs}, ${(terms.indexOf(statement) * slabs) / terms.length};
div.u32 %item, %thread, ${slabRows}; add.u32 %word, %word, %item;
mad.wide.u32 %matrix, %tiles, ${bytesBefore}, %kept; mad.wide.u32 %matrix, %word, ${slabBytes}, %matrix;
rem.u32 %item, %thread, ${slabRows}; mad.wide.u32 %matrix, %item, ${size}, %matrix;
${copy(statement.left, 0)}
${copy(statement.right, height * WIDEST)}`;
}

/** Adds to the block's sums. A thread keeps an element or two of `right` in registers, and takes a share of `left`. */
export function addOuterProduct(
  { left, right }: OuterSum,
  position: string,
  places: readonly Place[],
  size: number,
  label: string,
): string {
  const [height, width, real] = [left.length, right.length, `f${8 * size}`];
  const each = height * width > 2 * TEAM_THREADS && width > 1 ? 2 : 1;
  const slots = Math.ceil(width / each);
  const shares = Math.max(Math.min(Math.floor(TEAM_THREADS / slots), height), 1);
  const load = (name: string, first: number, { id }: Buffer, element: string): string =>
    `${pointAt('%first', places[id], element, size)}
${transfer(`ld.${places[id].space}`, size, [name, first, TEAM_ROWS], '%first')}`;
  const total = (j: number): string => `mul.${real} %c0, %a0, %b${j * TEAM_ROWS};
${times(TEAM_ROWS - 1, (row) => `fma.rn.${real} %c0, %a${row + 1}, %b${j * TEAM_ROWS + row + 1}, %c0;`)}
${widen(size, '%double', '%c0')}
setp.lt.u32 %test, %slot, ${width - j * slots}; @%test red.global.add.f64 [%second+${8 * j * slots}], %double;`;

  return `mov.u32 %item, %me;
${label}ITEM:
setp.ge.u32 %test, %item, ${slots * shares}; @%test bra ${label}DONE;
rem.u32 %slot, %item, ${slots}; div.u32 %top, %item, ${slots};
${times(each, (j) => `add.u32 %word, %slot, ${j * slots}; min.u32 %word, %word, ${width - 1};\n${load('%b', j * TEAM_ROWS, right, '%word')}`)}
setp.eq.u32 %test, %left, ${TEAM_ROWS}; @%test bra ${label}LEFT;
${times(each * TEAM_ROWS, (k) => `setp.le.u32 %test, %left, ${k % TEAM_ROWS}; @%test mov.b${8 * size} %b${k}, 0;`)}
${label}LEFT:
.pragma "nounroll";
${load('%a', 0, left, '%top')}
mad.lo.u32 %word, %top, ${width}, %slot; add.u32 %word, %word, ${position}; mad.wide.u32 %second, %word, 8, %sums;
${times(each, total)}
add.u32 %top, %top, ${shares}; setp.lt.u32 %test, %top, ${height}; @%test bra ${label}LEFT;
${slots > TEAM_THREADS ? `add.u32 %item, %item, ${TEAM_THREADS}; bra ${label}ITEM;` : ''}
${label}DONE:`;
}
