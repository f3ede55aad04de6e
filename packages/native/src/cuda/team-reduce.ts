// The entry point that makes a kernel's sums from what its teams left. A block takes a patch of a deferred matrix, or a
// run of the other sums. Its warps divide the slabs or the teams between them, and their totals are added in order.
import type { SumPlan } from './deferred.js';
import { matrixRegisters, TEAM_THREADS, times, transfer, widen, WIDEST } from './team.js';

const WARP = 32;
const WARPS = TEAM_THREADS / WARP;
/** A warp's threads are a grid of this size, and each takes so many columns of a patch. */
const [DOWN, ACROSS, COLUMNS] = [4, 8, 4];

export interface Reduce {
  readonly text: string;
  readonly blocks: number;
  readonly threads: number;
}

/** Each team has `sumBytes` of sums. `size` is the bytes of a real. */
export function teamReduce({ deferred, own }: SumPlan, sumBytes: number, size: number): Reduce {
  const [real, lanes] = [`f${8 * size}`, WIDEST / size];
  // As many rows of a patch as keep a thread's sums to 64 bytes.
  const rows = lanes;
  const [patchHeight, patchWidth, entries] = [DOWN * rows, ACROSS * COLUMNS, rows * COLUMNS];
  let blocks = 0;
  const dispatch = (count: number, label: string, values: Record<string, number>): string => `
${Object.entries(values)
  .map(([name, value]) => `mov.u32 %${name}, ${value};`)
  .join(' ')}
sub.u32 %item, %block, ${(blocks += count) - count}; setp.lt.u32 %test, %block, ${blocks}; @%test bra ${label};`;
  const choices = [
    ...own.map(([first, last]) =>
      dispatch(Math.ceil((last + 1 - first) / WARP), 'OWN', { position: first, width: last + 1 - first }),
    ),
    ...deferred.map(({ position, height, width, slabs, slabBytes, bytesBefore }) => {
      const across = Math.ceil(width / patchWidth);
      const values = { position, height, width, across, slabs, slabBytes, bytesBefore };
      return dispatch(Math.ceil(height / patchHeight) * across, 'PATCH', values);
    }),
  ];

  const slab = `${times(rows + COLUMNS, (k) => {
    const registers: [string, number, number] =
      k < rows ? ['%a', k * lanes, lanes] : ['%b', (k - rows) * lanes, lanes];
    return `mad.wide.u32 %first, %element${k}, ${WIDEST}, %matrix; ${transfer('ld.global.nc', size, registers, '%first')}`;
  })}
${times(entries * lanes, (k) => {
  const [entry, lane] = [k % entries, Math.floor(k / entries)];
  const [a, b] = [Math.floor(entry / COLUMNS), entry % COLUMNS].map((index) => index * lanes + lane);
  return `fma.rn.${real} %c${entry}, %a${a}, %b${b}, %c${entry};`;
})}`;

  const text = `.visible .entry reduce(.param .u64 totalsAt, .param .u64 sumsAt, .param .u32 blockCount,
  .param .u64 keptAt, .param .u32 tileCount, .param .u32 startRow) .maxntid ${TEAM_THREADS} .minnctapersm 2 {
.shared .align 16 .b8 partial[${TEAM_THREADS * entries * size}];
.reg .b32 %me, %block, %warp, %lane, %word, %tiles, %i, %j, %element<${rows + COLUMNS}>;
.reg .b32 %position, %height, %width, %across, %slabs, %slabBytes, %bytesBefore;
.reg .b64 %pool, %address, %total, %value;
.reg .pred %test;
${matrixRegisters(size)}
mov.u32 %me, %tid.x; mov.u32 %block, %ctaid.x; div.u32 %warp, %me, ${WARP}; rem.u32 %lane, %me, ${WARP};
mov.u64 %pool, partial; mov.b64 %total, 0;
${choices.join('')}
OWN:
mad.lo.u32 %j, %item, ${WARP}, %lane; add.u32 %position, %position, %j;
ld.param.u32 %count, [blockCount]; setp.lt.u32 %test, %j, %width; selp.b32 %count, %count, 0, %test;
ld.param.u64 %matrix, [totalsAt]; mad.wide.u32 %matrix, %position, 8, %matrix; mov.u32 %item, %warp;
GATHER:
${times(
  8,
  (k) => `add.u32 %word, %item, ${k * WARPS}; mad.wide.u32 %address, %word, ${sumBytes}, %matrix;
mov.b64 %fetched${k}, 0; setp.lt.u32 %test, %word, %count; @%test ld.global.f64 %fetched${k}, [%address];`,
)}
${times(8, (k) => `add.f64 %total, %total, %fetched${k};`)}
add.u32 %item, %item, ${8 * WARPS}; setp.lt.u32 %test, %item, %count; @%test bra GATHER;
mad.wide.u32 %address, %me, 8, %pool; st.shared.f64 [%address], %total; bar.sync 0;
setp.ne.u32 %test, %warp, 0; @%test bra END; setp.ge.u32 %test, %j, %width; @%test bra END;
${times(WARPS - 1, (k) => `ld.shared.f64 %value, [%address+${8 * WARP * (k + 1)}]; add.f64 %total, %total, %value;`)}
bra WRITE;
PATCH:
div.u32 %i, %item, %across; div.u32 %word, %lane, ${ACROSS}; mad.lo.u32 %i, %i, ${patchHeight}, %word;
rem.u32 %j, %item, %across; rem.u32 %word, %lane, ${ACROSS}; mad.lo.u32 %j, %j, ${patchWidth}, %word;
sub.u32 %word, %height, 1;
${times(rows, (k) => `add.u32 %element${k}, %i, ${k * DOWN}; min.u32 %element${k}, %element${k}, %word;`)}
add.u32 %word, %word, %width; add.u32 %top, %j, %height;
${times(COLUMNS, (k) => `add.u32 %element${rows + k}, %top, ${k * ACROSS}; min.u32 %element${rows + k}, %element${rows + k}, %word;`)}
${times(entries, (k) => `mov.b${8 * size} %c${k}, 0;`)}
ld.param.u32 %tiles, [tileCount]; mul.lo.u32 %count, %tiles, %slabs; mov.u32 %item, %warp;
ld.param.u64 %second, [keptAt]; mad.wide.u32 %second, %tiles, %bytesBefore, %second;
SLAB:
setp.ge.u32 %test, %item, %count; @%test bra MEET;
mad.wide.u32 %matrix, %item, %slabBytes, %second;
${slab}
add.u32 %item, %item, ${WARPS}; bra SLAB;
MEET:
mad.lo.u32 %word, %warp, ${entries * WARP}, %lane; mad.wide.u32 %address, %word, ${size}, %pool;
${times(entries, (k) => `st.shared.${real} [%address+${k * WARP * size}], %c${k};`)}
bar.sync 0;
div.u32 %word, %warp, ${COLUMNS}; mad.lo.u32 %i, %word, ${DOWN}, %i; rem.u32 %word, %warp, ${COLUMNS}; mad.lo.u32 %j, %word, ${ACROSS}, %j;
setp.ge.u32 %test, %warp, ${entries}; @%test bra END;
setp.ge.u32 %test, %i, %height; @%test bra END; setp.ge.u32 %test, %j, %width; @%test bra END;
mad.lo.u32 %word, %i, %width, %j; add.u32 %position, %position, %word; mad.wide.u32 %address, %me, ${size}, %pool;
${times(WARPS, (k) => `ld.shared.${real} %a0, [%address+${k * entries * WARP * size}]; ${widen(size, '%value', '%a0')} add.f64 %total, %total, %value;`)}
WRITE:
ld.param.u64 %address, [sumsAt]; mad.wide.u32 %address, %position, 8, %address;
ld.param.u32 %word, [startRow]; setp.ne.u32 %test, %word, 0;
@%test ld.global.f64 %value, [%address]; @%test add.f64 %total, %total, %value; st.global.f64 [%address], %total;
END:
ret;
}`;
  return { text, blocks, threads: TEAM_THREADS };
}
