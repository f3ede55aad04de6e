import { chooseDevice, type Device, type RunOptions } from '@kolmo/kernel';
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

/** Roughly, the kernel operations in one step of one path. */
const STEP_WORK = 150;
/** The spots that share one pass over the paths. */
const SPOTS_PER_PASS = 32;

/** In path steps. Valuing a path at one more spot costs about as much as a step. */
export const costOf = ({ paths, steps }: Omit<Effort, 'seed'>, spots: number): number =>
  paths * (steps * Math.ceil(spots / SPOTS_PER_PASS) + spots);

/** Prices the task's product anywhere in its box, on one device, and keeps count of the work. */
export class Simulator {
  readonly device: Device;
  /** Path steps so far. */
  spent = 0;

  constructor(
    readonly task: Task,
    readonly budget: number,
    private readonly options: JobOptions,
  ) {
    this.device = chooseDevice(options, budget * STEP_WORK);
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

  async price(stage: string, runs: readonly (readonly [Line, Effort])[]): Promise<SpotsResult[]> {
    const results: SpotsResult[] = [];
    for (const [{ spots, ...point }, effort] of runs) {
      const result = await monteCarloAtSpots({
        ...this.request({ ...point, spot: this.task.market.spot }, effort),
        spots,
        onProgress: (done) =>
          this.options.onProgress?.({ stage, fraction: (results.length + done) / runs.length }),
      });
      this.spent += costOf(result, spots.length);
      results.push(result);
    }
    return results;
  }
}
