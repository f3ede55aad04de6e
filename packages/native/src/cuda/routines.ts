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

/** The 32-bit words that tell one block of `COPY` what to move. They count float64 numbers. */
export const COPY_FIELDS = ['from', 'to', 'fromStride', 'toStride', 'count'] as const;

/**
 * A module that moves runs of up to `BLOCK_THREADS` numbers, one run a block. The step is counted partly in
 * memory, so that a graph of launches can be used again for later steps.
 */
export const COPY = `.version 7.0
.target sm_70
.address_size 64
.visible .entry copy(.param .u64 memoryAt, .param .u64 tableAt, .param .u64 countAt, .param .u32 stepsSince) {
.reg .b32 %me, %block, %step, %counted, ${COPY_FIELDS.map((name) => `%${name}`).join(', ')};
.reg .b64 %memory, %address, %value;
.reg .pred %test;
mov.u32 %me, %tid.x; mov.u32 %block, %ctaid.x; ld.param.u64 %memory, [memoryAt];
ld.param.u64 %address, [countAt]; ld.global.u32 %counted, [%address]; ld.param.u32 %step, [stepsSince]; add.u32 %step, %step, %counted;
ld.param.u64 %address, [tableAt]; mad.wide.u32 %address, %block, ${4 * COPY_FIELDS.length}, %address;
${COPY_FIELDS.map((name, k) => `ld.global.u32 %${name}, [%address+${4 * k}];`).join('\n')}
mad.wide.u32 %memory, %me, 8, %memory; setp.lt.u32 %test, %me, %count;
mad.lo.u32 %from, %step, %fromStride, %from; mad.wide.u32 %address, %from, 8, %memory; @%test ld.global.b64 %value, [%address];
mad.lo.u32 %to, %step, %toStride, %to; mad.wide.u32 %address, %to, 8, %memory; @%test st.global.b64 [%address], %value;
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
