import FFT from 'fft.js';
import { checkCount } from './checks.js';

const MOST_POINTS = 2 ** 20;

/** The extrema of a Chebyshev polynomial, ascending from -1 to 1. A single point is 0. */
export function chebyshevPoints(count: number): Float64Array {
  checkCount('chebyshevPoints', count, MOST_POINTS);
  const degree = count - 1;
  // The sine form is exactly symmetric about 0, which the cosine form is not.
  return Float64Array.from({ length: count }, (_, j) =>
    degree === 0 ? 0 : Math.sin((Math.PI * (2 * j - degree)) / (2 * degree)),
  );
}

/**
 * Plans the map from values at `chebyshevPoints(count)` to the coefficients c of the interpolant
 * sum c[k] T_k(x). The returned function works in place on `data[offset + j * stride]`.
 *
 * This is a type-I cosine transform. fft.js takes powers of two only, so it is written as a convolution
 * (Bluestein: 2jk = j^2 + k^2 - (k - j)^2), which can be padded to any length.
 */
export function chebyshevTransform(
  count: number,
): (data: Float64Array, offset?: number, stride?: number) => void {
  checkCount('chebyshevTransform', count, MOST_POINTS);
  const degree = count - 1;
  if (degree === 0) return () => {};

  const fft = new FFT(2 ** Math.ceil(Math.log2(2 * degree)));
  const complexArray = (): Float64Array => new Float64Array(2 * fft.size);
  const [chirp, filter, signal, spectrum] = Array.from({ length: 4 }, complexArray);
  for (let j = 0; j <= degree; j++) {
    const angle = (Math.PI * ((j * j) % (4 * degree))) / (2 * degree);
    const mirror = (fft.size - j) % fft.size;
    chirp[2 * j] = chirp[2 * mirror] = Math.cos(angle);
    chirp[2 * j + 1] = chirp[2 * mirror + 1] = Math.sin(angle);
  }
  fft.transform(filter, chirp);
  const endWeight = (j: number): number => (j === 0 || j === degree ? 0.5 : 1);

  return (data, offset = 0, stride = 1) => {
    signal.fill(0);
    for (let j = 0; j <= degree; j++) {
      const value = endWeight(j) * data[offset + (degree - j) * stride];
      signal[2 * j] = value * chirp[2 * j];
      signal[2 * j + 1] = -value * chirp[2 * j + 1];
    }
    fft.transform(spectrum, signal);
    for (let i = 0; i < spectrum.length; i += 2) {
      const real = spectrum[i] * filter[i] - spectrum[i + 1] * filter[i + 1];
      spectrum[i + 1] = spectrum[i] * filter[i + 1] + spectrum[i + 1] * filter[i];
      spectrum[i] = real;
    }
    fft.inverseTransform(signal, spectrum);
    for (let k = 0; k <= degree; k++) {
      const sum = signal[2 * k] * chirp[2 * k] + signal[2 * k + 1] * chirp[2 * k + 1];
      data[offset + k * stride] = (2 * endWeight(k) * sum) / degree;
    }
  };
}
