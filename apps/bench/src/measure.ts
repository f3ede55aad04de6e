import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, type Precision } from '@kolmo/kernel';
import { percentile, totalOf } from '@kolmo/math';
import { deviceByName, type DeviceName } from '@kolmo/native';
import { type Outcome, SIZE_NAMES, type Sizes, type Trial } from './case.js';
import { caseNamed } from './cases/index.js';

export interface Settings extends Sizes {
  readonly device?: DeviceName;
  readonly threads?: number;
  readonly precision?: Precision;
}

interface Timing {
  /** The median of the runs after a first, or the first if there are no others. */
  readonly seconds: number;
  /** Processor time over all threads. */
  readonly cpuSeconds: number;
  /** The first run's excess over the median. */
  readonly compileSeconds: number;
}

export interface Measurement extends Sizes, Timing, Outcome {
  readonly case: string;
  /** The device that ran, whatever was asked for. */
  readonly device: string;
  readonly threads: number;
  /** The most memory that the whole process has held, in bytes. */
  readonly peakBytes: number;
}

const TIMED_RUNS = 3;
/** Timed runs stop once they have taken this long, as the peers' do. */
const ENOUGH_SECONDS = 3;
/** A first run that takes longer is the only one, unless a peer is to be compared without its compiling. */
const LONG_SECONDS = 5;

function needsMore([first, ...timed]: readonly number[], hasPeers: boolean): boolean {
  if (timed.length === 0) return hasPeers || first < LONG_SECONDS;
  return timed.length < TIMED_RUNS && totalOf(timed, Number) < ENOUGH_SECONDS;
}

const usual = (runs: readonly number[]): number => percentile(runs.length > 1 ? runs.slice(1) : runs, 0.5);

async function time(trial: Trial, units: number, hasPeers: boolean): Promise<Timing & Outcome> {
  const wall: number[] = [];
  const cpu: number[] = [];
  let result: unknown;
  do {
    const [wallStart, cpuStart] = [performance.now(), process.cpuUsage()];
    result = await trial.work();
    wall.push((performance.now() - wallStart) / 1e3);
    const { user, system } = process.cpuUsage(cpuStart);
    cpu.push((user + system) / 1e6);
  } while (needsMore(wall, hasPeers));
  const seconds = usual(wall);
  const compileSeconds = Math.max(wall[0] - seconds, 0);
  return {
    seconds: seconds / units,
    cpuSeconds: usual(cpu) / units,
    compileSeconds,
    ...(await trial.judge(result)),
  };
}

/** The case's own sizes with those of `settings` in their place. Refuses a setting that it would ignore. */
export function sizesFor(name: string, settings: Settings): Sizes {
  const { sizes, float64Only } = caseNamed(name);
  if (float64Only && settings.precision === 'float32') throw new InputError(`${name} runs only in float64.`);
  const given = SIZE_NAMES.filter((size) => settings[size] !== undefined);
  const foreign = given.find((size) => !(size in sizes));
  if (foreign) throw new InputError(`--${foreign} does not apply to ${name}.`);
  return { ...sizes, ...Object.fromEntries(given.map((size) => [size, settings[size]])) };
}

/** Call it once in a process: a second call finds its kernels compiled. */
export async function measure(name: string, settings: Settings): Promise<Measurement> {
  const { device = 'auto', threads = availableParallelism(), precision } = settings;
  const sizes = sizesFor(name, settings);
  // Code that an earlier process left on disk would hide the compile time.
  const cache = mkdtempSync(join(tmpdir(), 'kolmo-bench-'));
  Object.assign(process.env, { KOLMO_CACHE: cache, CUDA_CACHE_DISABLE: '1' });
  try {
    const options = {
      device: deviceByName(device),
      threads,
      ...(precision === 'float32' && { precision }),
    };
    const chosen = caseNamed(name);
    const measured = await time(
      await chosen.prepare(sizes, options),
      chosen.timedPer ? sizes[chosen.timedPer]! : 1,
      chosen.peerCase !== undefined,
    );
    const used = chosen.isPlainJavaScript ? 1 : threads;
    const peakBytes = 1024 * process.resourceUsage().maxRSS;
    return { case: name, device: measured.runtime.device, threads: used, ...sizes, ...measured, peakBytes };
  } finally {
    rmSync(cache, { recursive: true });
  }
}
