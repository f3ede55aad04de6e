// What the COS and Carr-Madan methods share: a characteristic function on evenly spaced frequencies, and a sum
// over more and more of them. An exponential filter tapers the highest ones, which makes the sum converge fast
// even for a function that decays slowly, except at a strike where the density itself is singular.
import {
  runtimeOf,
  complex,
  defineKernel,
  forwardDerivatives,
  mul,
  parameter,
  row,
  run,
  stack,
} from '@kolmo/kernel';
import type { Kernel, Runtime } from '@kolmo/kernel';
import type { CharacteristicFunction } from './characteristic.js';
import type { FourierGridOptions, FourierValues } from './fourier-grid.js';
import { parameterInput, SLOPE_SLACK } from './fourier-kernel.js';
import { type BatchOptions, inFloat64 } from './rows.js';

/** E[exp(z X)] at z = order + i k spacing, and its multiples that give the slopes: `width` complex numbers for each k. */
export interface Spectrum {
  readonly terms: Float64Array;
  readonly count: number;
  readonly width: number;
}

/** Puts over the forward and their slopes, `width` numbers for each strike, with the error of each value. */
export interface Puts {
  readonly values: Float64Array;
  readonly errors: Float64Array;
}

/** One expiry of one model. */
export interface Slice {
  readonly width: number;
  readonly tolerance: number;
  /** A frequency that the sum must pass before it can count as settled. */
  readonly revival: number;
  spectrum(order: number, spacing: number, count: number): Promise<Spectrum>;
}

export type Inversion = (slice: Slice, logStrikes: readonly number[]) => Promise<Puts>;

const [FEWEST_TERMS, MOST_TERMS] = [128, 2 ** 18];

const kernels = /* @__PURE__ */ new WeakMap<CharacteristicFunction, Kernel<'terms'>[]>();

function spectrumKernel(model: CharacteristicFunction, withSlopes: boolean): Kernel<'terms'> {
  const expiry = parameter('expiry');
  const inputs = model.parameters.map((name) => parameter(parameterInput(name)));
  const parameters = Object.fromEntries(model.parameters.map((name, j) => [name, inputs[j]]));
  const z = complex.of(parameter('order'), mul(row(), parameter('spacing')));
  const variables = withSlopes ? [...inputs, expiry] : [];
  const { value, derivatives } = forwardDerivatives({ ...model.logMoment(z, expiry, parameters) }, variables);
  const factors = withSlopes ? [1, ...derivatives, z, complex.mul(z, complex.sub(z, 1))] : [1];
  const terms = factors.map((factor) => complex.mul(factor, complex.exp(value)));
  return defineKernel({ outputs: { terms: stack(terms.flatMap(({ re, im }) => [re, im])) } });
}

function taper({ terms, count, width }: Spectrum): void {
  for (let k = 0, at = 0; k < count; k++) {
    const fourth = (k / count) ** 4;
    const weight = Math.exp(-36 * fourth * fourth * fourth * fourth) * (k === 0 ? 0.5 : 1);
    for (let j = 0; j < 2 * width; j++) terms[at++] *= weight;
  }
}

/** Raises each strike's error to its change, and says whether all the changes are small enough. */
export function hasSettled(
  { values, errors }: Puts,
  before: Float64Array,
  { width, tolerance }: Slice,
  logStrikes: readonly number[],
): boolean {
  let isSettled = true;
  values.forEach((value, at) => {
    const option = Math.floor(at / width);
    const change = Math.abs(value - before[at]) / (at % width ? SLOPE_SLACK * (1 + Math.abs(value)) : 1);
    errors[option] = Math.max(errors[option], change);
    // A NaN counts as settled: more terms cannot mend it, and its error reports it.
    if (change > tolerance * Math.max(Math.exp(logStrikes[option]), 1)) isSettled = false;
  });
  return isSettled;
}

/** Tries a second method for the strikes that the first leaves in doubt. */
export const withFallback =
  (first: Inversion, second: Inversion): Inversion =>
  async (slice, logStrikes) => {
    const { width, tolerance } = slice;
    const puts = await first(slice, logStrikes);
    const doubtful = [...logStrikes.keys()].filter((option) => !(puts.errors[option] < 10 * tolerance));
    if (doubtful.length === 0) return puts;
    const { values, errors } = await second(
      slice,
      doubtful.map((option) => logStrikes[option]),
    );
    doubtful.forEach((option, k) => {
      if (!(errors[k] < (puts.errors[option] || Infinity))) return;
      puts.errors[option] = errors[k];
      puts.values.set(values.subarray(k * width, (k + 1) * width), option * width);
    });
    return puts;
  };

/** Doubles the terms until `sum` settles. The first term comes halved, as the trapezoid rule needs. */
export async function converged(
  slice: Slice,
  { order, spacing }: { readonly order: number; readonly spacing: number },
  logStrikes: readonly number[],
  sum: (spectrum: Spectrum) => Float64Array,
): Promise<Puts> {
  let before: Float64Array | undefined;
  const fewest = Math.min(Math.max((1.5 * slice.revival) / spacing, FEWEST_TERMS), MOST_TERMS / 16);
  for (let count = 2 ** Math.ceil(Math.log2(fewest)); ; count *= 2) {
    const spectrum = await slice.spectrum(order, spacing, count);
    taper(spectrum);
    const puts = { values: sum(spectrum), errors: new Float64Array(logStrikes.length) };
    if ((before && hasSettled(puts, before, slice, logStrikes)) || count === MOST_TERMS) return puts;
    before = puts.values;
  }
}

/** The values that `FourierGrid` gives, by another method. The tolerance is relative to the forward. */
export async function invert(
  inversion: Inversion,
  model: CharacteristicFunction,
  given: readonly number[],
  { expiry, logStrike, slopes: wanted, tolerance }: FourierGridOptions,
  options?: BatchOptions,
): Promise<FourierValues> {
  const withSlopes = wanted !== 'none';
  const built = kernels.get(model) ?? kernels.set(model, []).get(model)!;
  const kernel = (built[Number(withSlopes)] ??= spectrumKernel(model, withSlopes));
  const width = withSlopes ? model.parameters.length + 4 : 1;
  const modelValues = Object.fromEntries(model.parameters.map((name, j) => [parameterInput(name), given[j]]));
  const named = Object.fromEntries(model.parameters.map((name, j) => [name, given[j]]));
  const settings = { ...inFloat64(options), onProgress: undefined };

  let runtime: Runtime | undefined;
  const sliceAt = (time: number): Slice => ({
    width,
    tolerance,
    revival: model.revival?.(time, named) ?? 0,
    async spectrum(order, spacing, count) {
      const parameters = { ...modelValues, expiry: time, order, spacing };
      const result = await run(kernel, { rows: count, parameters }, settings);
      runtime = result.runtime;
      return { terms: result.outputs.terms, count, width };
    },
  });

  const total = expiry.length;
  const byExpiry = new Map<number, number[]>();
  for (let option = 0; option < total; option++) {
    (byExpiry.get(expiry[option]) ?? byExpiry.set(expiry[option], []).get(expiry[option])!).push(option);
  }
  const [values, errors, slopes] = [1, 1, width - 1].map((runs) => new Float64Array(runs * total));
  let done = 0;
  for (const [time, members] of byExpiry) {
    const puts = await inversion(
      sliceAt(time),
      members.map((option) => logStrike[option]),
    );
    members.forEach((option, m) => {
      const isCall = logStrike[option] >= 0;
      const value = puts.values[m * width] - (isCall ? Math.expm1(logStrike[option]) : 0);
      values[option] = Math.max(value, 0);
      errors[option] = Math.max(puts.errors[m], -value, 4 * Number.EPSILON * Math.exp(logStrike[option]));
      for (let j = 1; j < width; j++) {
        slopes[(j - 1) * total + option] = puts.values[m * width + j] + Number(isCall && j === width - 2);
      }
    });
    options?.onProgress?.((done += members.length) / total);
  }
  return { values, errors, slopes, runtime: runtime ?? runtimeOf({ device: 'js' }) };
}
