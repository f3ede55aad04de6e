// The fixed parts of every generated C file. They use the vector extensions of GCC and Clang, so that speed
// does not hang on a compiler's willingness to vectorise.
import type { Precision } from '@kolmo/kernel/target';

/** Operations that the extensions lack: one instruction with AVX, a loop over the lanes elsewhere. */
function lanewise(precision: Precision, vectorBytes: number): string {
  const [packed, suffix] = precision === 'float64' ? ['pd', ''] : ['ps', 'f'];
  const round = vectorBytes === 64 ? 'vrndscale' : 'vround';
  const unary = (name: string, instruction: string, builtin: string): string =>
    vectorBytes > 16
      ? `INLINE Real ${name}(Real a) { Real r; __asm__("${instruction} %1, %0" : "=v"(r) : "v"(a)); return r; }`
      : `INLINE Real ${name}(Real a) { EACH(WIDTH) a[i] = __builtin_${builtin}${suffix}(a[i]); return a; }`;
  const extreme = (name: string, takeSecond: string): string =>
    vectorBytes > 16
      ? `INLINE Real ${name}Real(Real a, Real b) { Real r; __asm__("v${name}${packed} %1, %2, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }`
      : `INLINE Real ${name}Real(Real a, Real b) { return SELECT(Real, (Mask)(${takeSecond}), b, a); }`;
  return [
    unary('sqrtReal', `vsqrt${packed}`, 'sqrt'),
    unary('floorReal', `${round}${packed} $9,`, 'floor'),
    unary('roundReal', `${round}${packed} $8,`, 'rint'),
    extreme('min', 'b < a'),
    extreme('max', 'a < b'),
  ].join('\n');
}

const numbers = (count: number, from = 0): string =>
  Array.from({ length: count }, (_, k) => from + k).join(', ');

/** A group of rows is one vector of integers, and so two vectors of float64 or one of float32. */
export function prelude(precision: Precision, vectorBytes: number): string {
  const wide = precision === 'float64';
  const group = vectorBytes / 4;
  const width = wide ? group / 2 : group;
  const eachRow = (text: (row: number) => string): string =>
    Array.from({ length: width }, (_, row) => text(row)).join(', ');
  const halves = wide
    ? `#define PART0(x) __builtin_shufflevector(x, x, ${numbers(width)})
#define PART1(x) __builtin_shufflevector(x, x, ${numbers(width, width)})
#define JOIN(a, b) __builtin_shufflevector(a, b, ${numbers(group)})`
    : '#define PART0(x) (x)\n#define JOIN(a, b) (a)';
  return `#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#define INLINE static inline __attribute__((always_inline))
#define EACH(count) for (int i = 0; i < (count); i++)
enum { GROUP = ${group}, WIDTH = ${width} };
typedef ${wide ? 'double' : 'float'} real;
typedef ${wide ? 'int64_t' : 'int32_t'} mask;
typedef real Real __attribute__((vector_size(${vectorBytes})));
typedef mask Mask __attribute__((vector_size(${vectorBytes})));
typedef ${wide ? 'uint64_t' : 'uint32_t'} Bits __attribute__((vector_size(${vectorBytes})));
typedef int32_t Int __attribute__((vector_size(${vectorBytes})));
typedef uint32_t Unsigned __attribute__((vector_size(${vectorBytes})));
typedef int32_t PartInt __attribute__((vector_size(${4 * width})));
typedef double Doubles __attribute__((vector_size(${8 * width}), aligned(8)));
#define CONVERT __builtin_convertvector
#define SELECT(Type, m, a, b) (Type)(((__typeof__(m))(a) & (m)) | ((__typeof__(m))(b) & ~(m)))
#define LANES (Int){${numbers(group)}}
#define SPLAT(x) (Real){${Array(width).fill('x').join(', ')}}
${halves}
${lanewise(precision, vectorBytes)}

/* The caller's arrays have no padding, so the last group must touch only the rows that are left. */
INLINE Real readRows(const double *from, int64_t stride, int left) {
  if (stride == 1 && left >= WIDTH) return CONVERT(*(const Doubles *)from, Real);
  if (left >= WIDTH) return (Real){${eachRow((i) => `from[${i} * stride]`)}};
  Real rows = {0};
  EACH(left) rows[i] = from[i * stride];
  return rows;
}
INLINE void writeRows(double *to, int64_t stride, int left, Real rows) {
  if (stride == 1 && left >= WIDTH) *(Doubles *)to = CONVERT(rows, Doubles);
  else if (left >= WIDTH) ${eachRow((i) => `to[${i} * stride] = rows[${i}]`)};
  else EACH(left) to[i * stride] = rows[i];
}

typedef struct {
  int32_t firstRow, rows, blockRows;
  const double *parameters;
  double *const *columns, *const *outputs;
  double *sums;
  int64_t nextBlock;
} Batch;
`;
}

/** Shares a batch's blocks among threads. It needs `runBlock`, `TILE`, `SUMS` and `SCRATCH_BYTES`. */
export const dispatcher = `
static void *work(void *shared) {
  Batch *batch = shared;
  char *scratch;
  if (posix_memalign((void **)&scratch, 64, SCRATCH_BYTES + 8L * SUMS * TILE + 64)) return 0;
  double *totals = (double *)(scratch + SCRATCH_BYTES);
  for (;;) {
    int64_t block = __atomic_fetch_add(&batch->nextBlock, 1, __ATOMIC_RELAXED);
    int64_t start = block * batch->blockRows, end = start + batch->blockRows;
    if (start >= batch->rows) break;
    for (int64_t k = 0; k < (int64_t)SUMS * TILE; k++) totals[k] = 0;
    runBlock(batch, start, end < batch->rows ? end : batch->rows, scratch, totals);
    for (int64_t k = 0; k < SUMS; k++) EACH(TILE) batch->sums[block * SUMS + k] += totals[k * TILE + i];
  }
  free(scratch);
  return 0;
}

/* With no threads the caller does the work. Returns whether all of it was done. */
int run(int32_t firstRow, int32_t rows, int32_t blockRows, const double *parameters,
        double *const *columns, double *const *outputs, double *sums, int threads) {
  Batch batch = {firstRow, rows, blockRows, parameters, columns, outputs, sums, 0};
  if (threads == 0) work(&batch);
  pthread_t started[threads + 1];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  int count = 0;
  EACH(threads) count += !pthread_create(&started[count], &attributes, work, &batch);
  EACH(count) pthread_join(started[i], 0);
  pthread_attr_destroy(&attributes);
  return batch.nextBlock * blockRows >= rows;
}
`;
