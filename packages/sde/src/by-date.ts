// All paths at one date after another, for work across paths whose memory must not grow with the dates.
import { add, column, defineKernel, flatten, intParameter, run, seedParameters } from '@kolmo/kernel';
import { shapedLike, toInt } from '@kolmo/kernel';
import type { Expr, Kernel, Mapped, RunOptions } from '@kolmo/kernel';
import { structureCache } from './cache.js';
import { toFormulas } from './dynamics.js';
import { timeGrid } from './grid.js';
import { type NoiseSource, pseudoRandomIn } from './noise.js';
import type { Process } from './process.js';
import { stepperOf } from './walk.js';

export interface DatedSampling {
  /** Increasing, and after today. */
  readonly times: readonly number[];
  readonly paths: number;
  readonly seed: number;
  /** Date `k` draws from the family of streams `firstFamily + k`. */
  readonly firstFamily: number;
}

/** Each state by name, with a path's assets side by side. */
export type States = Readonly<Record<string, Float64Array>>;

const CARRIED = 'carried ';
const kernels = /* @__PURE__ */ structureCache<Kernel>();

/** A date has a stream of its own, so its draw is the first, with no normal left over from an earlier one. */
const freshNoise: NoiseSource = (count, use) => {
  const noise = pseudoRandomIn(add(intParameter('firstFamily'), intParameter('date')))(count, use);
  return { ...noise, draw: (state) => noise.draw(state, toInt(0)) };
};

function kernelOf(process: Process, isToday: boolean): Kernel {
  const stepper = stepperOf(process, { noise: freshNoise });
  const initial = toFormulas(stepper.start.path);
  const carried = flatten(initial).map(({ length }, k) => column(CARRIED + k, length || undefined));
  const before = { ...(toFormulas(stepper.start) as object), path: shapedLike(initial, carried) };
  const path = isToday
    ? initial
    : stepper.advance(before as Mapped<typeof stepper.start>, intParameter('date')).walker.path;
  const outputs: Record<string, Expr> = { ...process.dynamics.observe(path).variables };
  flatten(path, initial).forEach((leaf, k) => (outputs[CARRIED + k] = leaf));
  return defineKernel({ outputs });
}

/** Today's states, and then those at each of `times`. The process must be exact, as it takes one step a date. */
export async function* pathsByDate(
  process: Process,
  { times, paths, seed, firstFamily }: DatedSampling,
  options: RunOptions,
): AsyncGenerator<States, void> {
  const values = Object.entries(process.values(timeGrid(times, 1))).map(([name, value]) => [
    name,
    typeof value === 'number' ? value : Float64Array.from(value),
  ]);
  const shared = { ...Object.fromEntries(values), ...seedParameters(seed), firstFamily };
  let columns: States = {};
  for (let date = -1; date < times.length; date++) {
    const kernel = kernels(`${date < 0} ${process.key}`, () => kernelOf(process, date < 0));
    const { outputs } = await run(kernel, { rows: paths, columns, parameters: { ...shared, date } }, options);
    const named = (isCarried: boolean): States =>
      Object.fromEntries(Object.entries(outputs).filter(([name]) => name.startsWith(CARRIED) === isCarried));
    columns = named(true);
    yield named(false);
  }
}
