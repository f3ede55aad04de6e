// A team's products with a matrix, and its sums of outer products. `size` is the bytes of a real.
import { sizeOf } from '@kolmo/kernel/target';
import type { OuterSum, Precision, Product, Program, Statement } from '@kolmo/kernel/target';
import { pitchOf, pointer, TEAM_ROWS, TEAM_THREADS, WIDEST, type Place } from './team.js';

/** In a product, a thread takes this many rows, for up to as many elements of the result. */
const SIDE = 4;
const SLOTS = (TEAM_THREADS * SIDE) / TEAM_ROWS;
/** A panel is the part of a matrix that is in shared memory at one time. */
const [PANEL_BYTES, DEEPEST_PANEL] = [2 ** 15, 256];
const UNROLLED = 4;

const registers = (
  real: string,
): string => `.reg .b32 %item, %slot, %top, %depth, %count, %fast, %slow, %limit;
.reg .b64 %matrix, %third;
.reg .f64 %fetched<${PANEL_BYTES / 4 / TEAM_THREADS}>;
.reg .${real} %a<${TEAM_ROWS}>, %b<${2 * TEAM_ROWS}>, %c<${SIDE * SIDE}>;`;

export const MATRIX_REGISTERS: Record<Precision, string> = {
  float32: registers('f32'),
  float64: registers('f64'),
};

const times = (count: number, line: (k: number) => string): string =>
  Array.from({ length: count }, (_, k) => line(k)).join('\n');

const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(count));

/** Loads or stores `count` registers from number `first` on, in the widest instructions that there are. */
function transfer(
  op: string,
  size: number,
  [name, first, count]: [string, number, number],
  address: string,
  offset: number,
): string {
  const width = Math.min(count, WIDEST / size);
  return times(count / width, (k) => {
    const names = Array.from({ length: width }, (_, i) => `${name}${first + k * width + i}`).join(', ');
    const operands = [width > 1 ? `{${names}}` : names, `[${address}+${offset + k * width * size}]`];
    const ordered = op.includes('st.') ? operands.toReversed() : operands;
    return `${op}${width > 1 ? `.v${width}` : ''}.f${8 * size} ${ordered.join(', ')};`;
  });
}

/** A panel gives a `band` of the result's elements `depth` more terms. It is stored term by term, `pitch` bytes apart. */
function panelOf(
  { vector, result }: Product,
  size: number,
): Record<'each' | 'band' | 'depth' | 'pitch', number> {
  const each = Math.min(powerOfTwoFrom(Math.ceil(result.length / SLOTS)), SIDE);
  const band = Math.min(powerOfTwoFrom(result.length), each * SLOTS, TEAM_THREADS);
  const depth = Math.min(powerOfTwoFrom(vector.length), PANEL_BYTES / size / band, DEEPEST_PANEL);
  return { each, band, depth, pitch: (band + each) * size };
}

export function panelBytes(statements: readonly Statement[], { precision }: Program): number {
  const panels = statements.flatMap((each) =>
    each.kind === 'product' ? panelOf(each, sizeOf('real', precision)) : [],
  );
  return panels.reduce(
    (most, { depth, pitch }) => Math.max(most, WIDEST * Math.ceil((depth * pitch) / WIDEST)),
    0,
  );
}

/**
 * The matrix starts at %address. Neighbouring threads fetch neighbouring entries of it, whichever way it lies, and
 * the next panel is on its way into registers while they multiply by the present one.
 */
export function teamProduct(product: Product, places: readonly Place[], size: number, label: string): string {
  const { vector, result, down, across } = product;
  const [height, width, real] = [result.length, vector.length, `f${8 * size}`];
  const { each, band, depth, pitch } = panelOf(product, size);
  const terms = { from: '%depth', all: width, count: depth, stride: 8 * across, pitch };
  const elements = { from: '%top', all: height, count: band, stride: 8 * down, pitch: size };
  const [fast, slow] = across === 1 ? [terms, elements] : [elements, terms];
  const jump = TEAM_THREADS / fast.count;
  const fetches = Math.ceil(Math.min(slow.count, slow.all) / jump);
  const ifInside = (k: number): string => `setp.gt.s32 %test, %limit, ${k * jump}; @%test`;

  const fetch = `sub.s32 %limit, ${slow.all}, ${slow.from}; min.s32 %limit, %limit, ${slow.count}; sub.s32 %limit, %limit, %slow;
add.u32 %word, ${slow.from}, %slow; mad.wide.u32 %first, %word, ${slow.stride}, %matrix;
add.u32 %word, ${fast.from}, %fast; mad.wide.u32 %first, %word, ${fast.stride}, %first;
setp.lt.u32 %test, %word, ${fast.all}; selp.b32 %limit, %limit, 0, %test;
${times(fetches, (k) => `mov.b64 %fetched${k}, 0; ${ifInside(k)} ld.global.nc.f64 %fetched${k}, [%first+${k * jump * slow.stride}];`)}`;

  const keep = `mad.wide.u32 %first, %slow, ${slow.pitch}, %pool; mad.wide.u32 %first, %fast, ${fast.pitch}, %first;
${times(fetches, (k) => `${size === 8 ? 'mov.b64' : 'cvt.rn.f32.f64'} %a0, %fetched${k}; ${ifInside(k)} st.shared.${real} [%first+${k * jump * slow.pitch}], %a0;`)}`;

  const [from, to] = [places[vector.id], places[result.id]];
  const term = (k: number): string => `${transfer('ld.shared', size, ['%a', 0, each], '%first', k * pitch)}
${transfer(`ld.${from.space}`, size, ['%b', 0, SIDE], '%second', k * pitchOf(size))}
${times(each * SIDE, (i) => `fma.rn.${real} %c${i}, %a${Math.floor(i / SIDE)}, %b${i % SIDE}, %c${i};`)}`;
  const multiply = (count: number): string => `${label}BY${count}:
.pragma "nounroll";
setp.lt.s32 %test, %count, ${count}; @%test bra ${label}PAST${count};
${times(count, term)}
add.u64 %first, %first, ${count * pitch}; add.u64 %second, %second, ${count * pitchOf(size)};
sub.s32 %count, %count, ${count}; bra ${label}BY${count};
${label}PAST${count}:`;
  const ownRows = (name: string, place: Place): string =>
    `and.b32 %word, %me, ${TEAM_ROWS / SIDE - 1}; mad.wide.u32 ${name}, %word, ${SIDE * size}, ${pointer(place)};
add.u64 ${name}, ${name}, ${place.offset};`;

  return `mov.b64 %matrix, %address; mov.u32 %top, 0;
and.b32 %fast, %me, ${fast.count - 1}; shr.u32 %slow, %me, ${Math.log2(fast.count)};
shr.u32 %slot, %me, ${Math.log2(TEAM_ROWS / SIDE)}; mul.lo.u32 %slot, %slot, ${each};
${label}BAND:
${times(each * SIDE, (i) => `mov.b${8 * size} %c${i}, 0;`)}
mov.u32 %depth, 0; add.u32 %item, %top, %slot; setp.lt.u32 %test, %slot, ${band}; selp.b32 %item, %item, ${height}, %test;
${ownRows('%second', from)}
${fetch}
${label}PANEL:
${keep}
bar.sync 0;
sub.s32 %count, ${width}, %depth; min.s32 %count, %count, ${depth}; add.u32 %depth, %depth, ${depth};
setp.lt.u32 %test, %item, ${height}; selp.b32 %count, %count, 0, %test;
${width > depth ? fetch : ''}
mad.wide.u32 %first, %slot, ${size}, %pool;
${width >= UNROLLED ? multiply(UNROLLED) : ''}
${width % UNROLLED > 0 ? multiply(1) : ''}
${width > depth || height > band ? 'bar.sync 0;' : ''}
${width > depth ? `setp.lt.u32 %test, %depth, ${width}; @%test bra ${label}PANEL;` : ''}
${ownRows('%first', to)} mad.wide.u32 %first, %item, ${pitchOf(size)}, %first;
${times(each, (i) => `setp.lt.s32 %test, %item, ${height - i};\n${transfer(`@%test st.${to.space}`, size, ['%c', i * SIDE, SIDE], '%first', i * pitchOf(size))}`)}
${height > band ? `add.u32 %top, %top, ${band}; setp.lt.u32 %test, %top, ${height}; @%test bra ${label}BAND;` : ''}`;
}

/** A thread keeps an element or two of `right` in registers, for all the rows, and takes a share of those of `left`. */
export function teamOuterSum(
  statement: OuterSum,
  position: string,
  { places, stored }: { places: readonly Place[]; stored: ReadonlySet<Statement> },
  size: number,
  label: string,
): string {
  const { left, right } = statement;
  const [height, width, real] = [left.length, right.length, `f${8 * size}`];
  const each = size === 4 && height * width > 2 * TEAM_THREADS && width > 1 ? 2 : 1;
  const slots = Math.ceil(width / each);
  const shares = Math.max(Math.min(Math.floor(TEAM_THREADS / slots), height), 1);
  const load = (name: string, first: number, place: Place, element: string): string =>
    `mad.wide.u32 %first, ${element}, ${pitchOf(size)}, ${pointer(place)}; add.u64 %first, %first, ${place.offset};
${transfer(`ld.${place.space}`, size, [name, first, TEAM_ROWS], '%first', 0)}`;
  const total = (j: number, write: string): string => `mul.${real} %c0, %a0, %b${j * TEAM_ROWS};
${times(TEAM_ROWS - 1, (row) => `fma.rn.${real} %c0, %a${row + 1}, %b${j * TEAM_ROWS + row + 1}, %c0;`)}
${size === 8 ? 'mov.b64' : 'cvt.f64.f32'} %double, %c0;
setp.lt.u32 %test, %slot, ${width - j * slots}; @%test ${write}.f64 [%third+${8 * j * slots}], %double;`;
  const overLeft = (name: string, write: string): string => `${label}${name}:
.pragma "nounroll";
${load('%a', 0, places[left.id], '%top')}
mad.lo.u32 %word, %top, ${width}, %slot; add.u32 %word, %word, ${position}; mad.wide.u32 %third, %word, 8, %sums;
${times(each, (j) => total(j, write))}
add.u32 %top, %top, ${shares}; setp.lt.u32 %test, %top, ${height}; @%test bra ${label}${name};`;
  const inFirstTile = `setp.ge.u32 %test, %tile, %stride; @%test bra ${label}ADD;
${overLeft('STORE', 'st.global')}
bra ${label}NEXT;`;

  return `mov.u32 %item, %me;
${label}ITEM:
setp.ge.u32 %test, %item, ${slots * shares}; @%test bra ${label}DONE;
rem.u32 %slot, %item, ${slots}; div.u32 %top, %item, ${slots};
${times(each, (j) => `add.u32 %word, %slot, ${j * slots}; min.u32 %word, %word, ${width - 1};\n${load('%b', j * TEAM_ROWS, places[right.id], '%word')}`)}
setp.eq.u32 %test, %left, ${TEAM_ROWS}; @%test bra ${label}LEFT;
${times(each * TEAM_ROWS, (k) => `setp.le.u32 %test, %left, ${k % TEAM_ROWS}; @%test mov.b${8 * size} %b${k}, 0;`)}
${label}LEFT:
${stored.has(statement) ? inFirstTile : ''}
${overLeft('ADD', 'red.global.add')}
${label}NEXT:
${slots > TEAM_THREADS ? `add.u32 %item, %item, ${TEAM_THREADS}; bra ${label}ITEM;` : ''}
${label}DONE:`;
}
