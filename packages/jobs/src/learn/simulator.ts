import { chooseDevice, concurrently, type Device, type RunOptions } from '@kolmo/kernel';
import { monteCarloAtSpots, type PricingRequest, type SpotsResult } from '@kolmo/pricing';
import type { JobOptions } from '../options.js';
import { type Point, type Task, withMaturity } from './task.js';

/** One run prices all its spots on the same paths, so the box is simulated one such line at a time. */
export interface Line extends Omit<Point, 'spot'> {
  readonly spots: ArrayLike<number>;
}

export interface Effort {
  readonly paths: number;
  /** To each maturity, so that prices are smooth in it. */
  readonly steps: number;
  readonly seed: number;
}

type Run = readonly [Line, Effort];

/** Roughly, the kernel operations in one step of one path. */
const STEP_WORK = 150;
/** The work has to repay the builds of three kernels, each about twice the usual size. */
const BUILDS = 6;
/** The spots that share one pass over the paths. */
const SPOTS_PER_PASS = 32;

/** In path steps. Valuing a path at one more spot costs about as much as a step. */
export const costOf = ({ paths, steps }: Omit<Effort, 'seed'>, spots: number): number =>
  paths * (steps * Math.ceil(spots / SPOTS_PER_PASS) + spots);

/** Prices the task's product anywhere in its box, and keeps count of the work. */
export class Simulator {
  device: Device;
  /** Path steps so far. */
  spent = 0;

  constructor(
    readonly task: Task,
    readonly budget: number,
    private readonly options: JobOptions,
  ) {
    this.device = chooseDevice(options, 0);
  }

  /** Takes the device that suits this many path steps. Until then it has the one for the least work. */
  prepareFor(steps: number): void {
    this.device = chooseDevice(this.options, (steps * STEP_WORK) / BUILDS);
  }

  request({ spot, volatility, maturity }: Point, effort: Effort): PricingRequest & RunOptions {
    const { model, market, product } = this.task;
    const { threads, signal } = this.options;
    return {
      model: { ...model, v0: volatility ** 2 },
      market: { ...market, spot },
      product: withMaturity(product, maturity),
      ...effort,
      device: this.device,
      threads,
      signal,
    };
  }

  async price(stage: string, runs: readonly Run[]): Promise<SpotsResult[]> {
    const { executor, onProgress } = this.options;
    const results: SpotsResult[] = [];
    const done = runs.map(() => 0);
    const simulate = (
      [k, [{ spots, ...point }, effort]]: [number, Run],
      signal: AbortSignal,
    ): Promise<SpotsResult> =>
      monteCarloAtSpots({
        ...this.request({ ...point, spot: this.task.market.spot }, effort),
        spots,
        executor,
        signal,
        onProgress(fraction) {
          done[k] = fraction;
          onProgress?.({ stage, fraction: done.reduce((a, b) => a + b) / runs.length });
        },
      });
    for await (const result of concurrently(runs.entries(), simulate, this.options)) {
      this.spent += costOf(result, runs[results.length][0].spots.length);
      results.push(result);
    }
    return results;
  }
}
