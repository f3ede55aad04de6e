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

/** GCC would take four instructions to widen half a vector of float32. */
const widening = (precision: Precision, vectorBytes: number): string =>
  precision === 'float32' && vectorBytes > 16
    ? 'INLINE HalfDoubles widen(Half a) { HalfDoubles r; __asm__("vcvtps2pd %1, %0" : "=v"(r) : "v"(a)); return r; }'
    : '#define widen(a) CONVERT(a, HalfDoubles)';

const numbers = (count: number, from = 0): string =>
  Array.from({ length: count }, (_, k) => from + k).join(', ');

/** A group of rows is one vector of integers, and so two vectors of float64 or one of float32. */
export function prelude(precision: Precision, vectorBytes: number): string {
  const wide = precision === 'float64';
  const group = vectorBytes / 4;
  const width = wide ? group / 2 : group;
  const eachRow = (text: (row: number) => string): string =>
    Array.from({ length: width }, (_, row) => text(row)).join(', ');
  const half = (which: number): string =>
    `__builtin_shufflevector(rows, rows, ${numbers(width / 2, (which * width) / 2)})`;
  const halves = wide
    ? `#define PART0(x) __builtin_shufflevector(x, x, ${numbers(width)})
#define PART1(x) __builtin_shufflevector(x, x, ${numbers(width, width)})
#define JOIN(a, b) __builtin_shufflevector(a, b, ${numbers(group)})`
    : '#define PART0(x) (x)\n#define JOIN(a, b) (a)';
  return `#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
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
typedef real Half __attribute__((vector_size(${vectorBytes / 2})));
typedef double HalfDoubles __attribute__((vector_size(${4 * width}), aligned(8)));
#define CONVERT __builtin_convertvector
#define SELECT(Type, m, a, b) (Type)(((__typeof__(m))(a) & (m)) | ((__typeof__(m))(b) & ~(m)))
#define LANES (Int){${numbers(group)}}
#define ALL_WIDTH(x) {${Array(width).fill('x').join(', ')}}
#define ALL_GROUP(x) {${Array(group).fill('x').join(', ')}}
#define SPLAT(x) ({ const real one = x; (Real)ALL_WIDTH(one); })
${halves}
${lanewise(precision, vectorBytes)}
${widening(precision, vectorBytes)}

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
INLINE void copyParameters(real *to, const double *from, int count) {
  int k = 0;
  for (; k + WIDTH / 2 <= count; k += WIDTH / 2) {
    const Half values = CONVERT(*(const HalfDoubles *)(from + k), Half);
    memcpy(to + k, &values, sizeof values);
  }
  for (; k < count; k++) to[k] = from[k];
}

/* Half a vector at a time, since float32 widens to two. */
INLINE void addRows(double *to, int count, Real rows) {
  const Half halves[] = {${half(0)}, ${half(1)}};
  if (count >= WIDTH && ${+wide}) *(Doubles *)to += CONVERT(rows, Doubles);
  else _Pragma("GCC unroll 2") for (int k = 0; k < 2; k++, to += WIDTH / 2, count -= WIDTH / 2) {
    if (count >= WIDTH / 2) *(HalfDoubles *)to += widen(halves[k]);
    else EACH(count) to[i] += halves[k][i];
  }
}
INLINE double totalOf(Real rows) {
  const HalfDoubles pairs = widen(${half(0)}) + widen(${half(1)});
  double total = 0;
  EACH(WIDTH / 2) total += pairs[i];
  return total;
}
`;
}
