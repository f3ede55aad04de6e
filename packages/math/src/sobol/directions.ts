export const SOBOL_LIMITS = { dimension: 1024, points: 2 ** 24 } as const;

/** Direction numbers for each dimension: one for each bit of a point's number. */
export const BITS = 24;
const POLYNOMIAL_BITS = 14n;

/** Sobol's recurrence on numbers whose first binary digit is their lowest bit. */
function directionsOf(packed: bigint): number[] {
  const polynomial = Number(packed % 2n ** POLYNOMIAL_BITS);
  const degree = 31 - Math.clz32(polynomial);
  const numbers: number[] = [];
  let rest = packed >> POLYNOMIAL_BITS;
  for (let j = 0; j < degree; j++) {
    let number = 1 << j;
    for (let digit = j - 1; digit >= 0; digit--, rest >>= 1n) number |= Number(rest & 1n) << digit;
    numbers.push(number);
  }
  for (let j = degree; j < BITS; j++) {
    let number = numbers[j - degree] << degree;
    for (let k = 1; k <= degree; k++) if ((polynomial >> (degree - k)) & 1) number ^= numbers[j - k];
    numbers.push(number);
  }
  return numbers;
}

/** `BITS` numbers for each dimension. With their digits reversed they are below 2^24, which float32 holds. */
export async function directionNumbers(dimension: number): Promise<Float64Array> {
  const { JOE_KUO } = await import('./joe-kuo.js');
  const entries = JOE_KUO.trim().split(/\s/, dimension - 1);
  const first = Array.from({ length: BITS }, (_, j) => 1 << j);
  return Float64Array.from([first, ...entries.map((entry) => directionsOf(BigInt(`0x${entry}`)))].flat());
}
