// Carr and Madan's method: one FFT gives a damped price on a whole grid of log strikes k. The damping here is
// exp(-k / 2) on the put less its strike, which needs no moment beyond the mean, so it suits every model.
import FFT from 'fft.js';
import { converged, type Inversion, type Spectrum } from './spectrum.js';

/** The grid's period in k. The neighbouring periods add exp(-PERIOD / 2) of the forward or the strike. */
const PERIOD = 64;
const SPACING = (2 * Math.PI) / PERIOD;
const OVERSAMPLING = 4;
/** Grid points on each side of a strike that interpolate it. */
const NEIGHBOURS = 10;

/** The polynomial through the real parts around `position`, in barycentric form. The grid wraps around. */
function interpolate(grid: Float64Array, position: number): number {
  const size = grid.length / 2;
  const first = Math.floor(position) - NEIGHBOURS + 1;
  const at = (point: number): number => grid[2 * (point & (size - 1))];
  if (Math.abs(position - Math.round(position)) < 1e-200) return at(Math.round(position));
  let [sum, weights] = [0, 0];
  for (let j = 0, binomial = 1; j < 2 * NEIGHBOURS; j++) {
    const weight = binomial / (position - (first + j));
    sum += weight * at(first + j);
    weights += weight;
    binomial *= (j + 1 - 2 * NEIGHBOURS) / (j + 1);
  }
  return sum / weights;
}

function transformed({ terms, count, width }: Spectrum, logStrikes: readonly number[]): Float64Array {
  const fft = new FFT(OVERSAMPLING * count);
  const [signal, grid] = [new Float64Array(2 * fft.size), new Float64Array(2 * fft.size)];
  const puts = new Float64Array(logStrikes.length * width);
  for (let j = 0; j < width; j++) {
    for (let k = 0; k < count; k++) {
      const weight = -SPACING / Math.PI / ((k * SPACING) ** 2 + 0.25);
      signal[2 * k] = weight * terms[2 * (k * width + j)];
      signal[2 * k + 1] = weight * terms[2 * (k * width + j) + 1];
    }
    fft.transform(grid, signal);
    logStrikes.forEach((k, option) => {
      const damped = interpolate(grid, (k * fft.size) / PERIOD);
      puts[option * width + j] = Math.exp(k / 2) * damped + (j === 0 ? Math.exp(k) : 0);
    });
  }
  return puts;
}

export const carrMadanMethod: Inversion = async (slice, logStrikes) => {
  const { values, errors } = await converged(
    slice,
    { order: 0.5, spacing: SPACING },
    logStrikes,
    (spectrum) => transformed(spectrum, logStrikes),
  );
  const aliasing = (k: number): number => Math.exp(-PERIOD / 2) * (1 + Math.exp(k));
  return { values, errors: errors.map((error, option) => error + aliasing(logStrikes[option])) };
};
