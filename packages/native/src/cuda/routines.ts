// The fixed pieces of PTX.

export const BLOCK_THREADS = 256;

/** Adds up each sum's values over all threads, one block of threads a sum, always in the same order. */
export const REDUCE = `.visible .entry reduce(.param .u64 totalsAt, .param .u64 sumsAt, .param .u32 blockCount) {
.shared .f64 partial[${BLOCK_THREADS}];
.reg .b32 %me, %sum, %count, %at, %half, %slot, %other;
.reg .b64 %totals, %address, %total, %value;
.reg .pred %test;
mov.u32 %me, %tid.x; mov.u32 %sum, %ctaid.x; ld.param.u32 %count, [blockCount]; mul.lo.u32 %count, %count, ${BLOCK_THREADS};
ld.param.u64 %totals, [totalsAt];
mul.wide.u32 %address, %sum, %count; mad.lo.u64 %totals, %address, 8, %totals;
mov.b64 %total, 0; mov.u32 %at, %me;
GATHER:
mad.wide.u32 %address, %at, 8, %totals; ld.global.f64 %value, [%address]; add.f64 %total, %total, %value;
add.u32 %at, %at, ${BLOCK_THREADS}; setp.lt.u32 %test, %at, %count; @%test bra GATHER;
mov.u32 %slot, partial; mad.lo.u32 %slot, %me, 8, %slot; mov.u32 %half, ${BLOCK_THREADS / 2};
HALVE:
st.shared.f64 [%slot], %total; bar.sync 0;
setp.lt.u32 %test, %me, %half; mad.lo.u32 %other, %half, 8, %slot;
@%test ld.shared.f64 %value, [%other]; @%test add.f64 %total, %total, %value; bar.sync 0;
shr.u32 %half, %half, 1; setp.ne.u32 %test, %half, 0; @%test bra HALVE;
ld.param.u64 %address, [sumsAt]; mad.wide.u32 %address, %sum, 8, %address;
setp.eq.u32 %test, %me, 0; @%test st.global.f64 [%address], %total;
ret;
}`;

/** The same where each block has one set of `count` sums in `blockBytes`: one thread a sum. */
export const reduceBlocks = (count: number, blockBytes: number): string =>
  `.visible .entry reduce(.param .u64 totalsAt, .param .u64 sumsAt, .param .u32 blockCount) {
.reg .b32 %me, %sum, %left;
.reg .b64 %address, %total, %value;
.reg .pred %test;
mov.u32 %me, %tid.x; mov.u32 %sum, %ctaid.x; mad.lo.u32 %sum, %sum, ${BLOCK_THREADS}, %me;
setp.ge.u32 %test, %sum, ${count}; @%test bra END;
ld.param.u32 %left, [blockCount]; ld.param.u64 %address, [totalsAt]; mad.wide.u32 %address, %sum, 8, %address;
mov.b64 %total, 0;
GATHER:
ld.global.f64 %value, [%address]; add.f64 %total, %total, %value; add.u64 %address, %address, ${blockBytes};
sub.u32 %left, %left, 1; setp.ne.u32 %test, %left, 0; @%test bra GATHER;
ld.param.u64 %address, [sumsAt]; mad.wide.u32 %address, %sum, 8, %address; st.global.f64 [%address], %total;
END:
ret;
}`;

/** The 64-bit numbers that tell one block of `COPY` what to move: from, to, their strides, and how many. */
export const COPY_FIELDS = 5;

/** A module that moves runs of up to `BLOCK_THREADS` numbers, one run a block. Addresses and strides are in bytes. */
export const COPY = `.version 7.0
.target sm_70
.address_size 64
.visible .entry copy(.param .u64 tableAt, .param .u32 stepNumber) {
.reg .b32 %me, %block, %word;
.reg .b64 %entry, %step, %from, %to, %fromStride, %toStride, %count, %value;
.reg .pred %test;
mov.u32 %me, %tid.x; mov.u32 %block, %ctaid.x; ld.param.u32 %word, [stepNumber]; cvt.u64.u32 %step, %word;
ld.param.u64 %entry, [tableAt]; mad.wide.u32 %entry, %block, ${8 * COPY_FIELDS}, %entry;
${['from', 'to', 'fromStride', 'toStride', 'count'].map((name, k) => `ld.global.u64 %${name}, [%entry+${8 * k}];`).join('\n')}
mad.lo.u64 %from, %step, %fromStride, %from; mad.wide.u32 %from, %me, 8, %from;
mad.lo.u64 %to, %step, %toStride, %to; mad.wide.u32 %to, %me, 8, %to;
cvt.u32.u64 %word, %count; setp.lt.u32 %test, %me, %word;
@%test ld.global.b64 %value, [%from]; @%test st.global.b64 [%to], %value;
ret;
}
`;

/**
 * A float64 square root with no branch, good to just over half an ulp. The card's own calls a subroutine for zero and
 * for tiny numbers, which keeps the code around it from being interleaved. Powers of two are applied to the upper word.
 */
export const squareRoot = (to: string, x: string): string => `{
.reg .f64 scaled, inverse, half, root, minus, error;
.reg .b32 low, high, word, upper;
.reg .pred small, same;
// The estimate takes subnormals for zero, so small numbers are first multiplied by 2^512.
mov.b64 {low, high}, ${x}; setp.lt.s32 small, high, 0x10000000;
mov.b64 scaled, ${x}; @small mul.rn.f64 scaled, scaled, 0d5FF0000000000000;
rsqrt.approx.ftz.f64 inverse, scaled;
mov.b64 {low, upper}, inverse; sub.u32 word, upper, 0x00100000; mov.b64 half, {low, word};
// Two steps of Newton's method.
mul.rn.f64 root, scaled, inverse;
neg.f64 minus, root; fma.rn.f64 error, minus, half, 0.5; fma.rn.f64 root, root, error, root;
neg.f64 minus, root; fma.rn.f64 error, minus, root, scaled; fma.rn.f64 root, error, half, root;
setp.lt.u32 small, high, 0x10000000;
mov.b64 {low, word}, root; @small sub.u32 word, word, 0x10000000; mov.b64 root, {low, word};
// Zero and infinity, whose estimates are infinite and zero, are their own roots.
mad.lo.u32 word, upper, 2, 0x00200000; and.b32 word, word, 0xffdfffff; setp.eq.u32 same, word, 0;
selp.b64 ${to}, ${x}, root, same;
}`;
