// A level is a sample that can grow: of prices on one grid, or of their change from a coarser grid.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { everyStepObserved, sobolNoise, stepCount, type TimeGrid } from '@kolmo/sde/engine';
import { during, type Grids, type Plan } from './plan.js';
import { roundRows } from './row-value.js';
import { sample, type Sample } from './sample.js';
import type { Estimate } from './statistics.js';

/** A simulation whose grids and numbers of paths are still open. */
export interface Study {
  readonly plan: Omit<Plan, keyof Grids | 'sobol' | 'stream'>;
  readonly sobol: boolean;
  readonly controlVariates: boolean;
  /** Several plans to value on the same random numbers in place of one. Their prices follow each other. */
  readonly variants?: ((plan: Plan) => Plan[]) | undefined;
}

/** The work of a path apart from its steps, in steps. */
const OVERHEAD = 2;

export class Level {
  #samples: Sample[] = [];
  rows = 0;

  constructor(
    readonly plan: Plan,
    private readonly study: Study,
  ) {}

  /** Levels of different streams are independent. */
  static async on(study: Study, grids: Grids, stream: number, options: RunOptions): Promise<Level> {
    const sobol = study.sobol ? await sobolNoise(study.plan.process, grids.grid, options) : undefined;
    return new Level({ ...study.plan, ...grids, sobol, stream }, study);
  }

  get steps(): number {
    return stepCount(this.plan.grid);
  }

  get pathsPerRow(): number {
    return this.plan.antithetic ? 2 : 1;
  }

  /** Of one row, in steps. A coarse path draws all the noise of its fine one. */
  get cost(): number {
    return this.pathsPerRow * (this.steps + OVERHEAD) * (this.plan.coarse ? 2 : 1);
  }

  get prices(): Estimate[] {
    return this.#samples.flatMap(({ prices }) => prices);
  }

  /** The largest standard error of the prices. */
  get error(): number {
    return Math.max(...this.prices.map(({ standardError }) => standardError));
  }

  /** The largest standard deviation of one row's payoff. */
  get deviation(): number {
    return Math.max(...this.#samples.flatMap(({ plainPrices }) => plainPrices.map((x) => x.deviation)));
  }

  get runtime(): Runtime {
    return this.#samples[0].runtime;
  }

  /** Adds rows up to about `wanted`. Once it has Sobol points it can only double them. */
  async grow(wanted: number, options: RunOptions): Promise<void> {
    if (wanted <= this.rows) return;
    const { controlVariates, variants } = this.study;
    const rows = this.plan.sobol && this.rows > 0 ? 2 * this.rows : roundRows(this.plan, wanted);
    const plans = variants?.(this.plan) ?? [this.plan];
    for (const [k, plan] of plans.entries()) {
      const progress = during(options, k / plans.length, (k + 1) / plans.length);
      this.#samples[k] = await sample(plan, { rows, controlVariates }, progress, this.#samples[k]?.groups);
    }
    this.rows = rows;
  }
}

/** The grid with `ratio` times the steps, and the one that it refines. */
export function refined({ contract }: Study['plan'], coarse: TimeGrid, ratio = 2): Grids {
  const finer = { ...coarse, steps: coarse.steps.map((count) => ratio * count) };
  return { grid: contract.fixings === 'continuous' ? everyStepObserved(finer) : finer, coarse };
}

/** The sums of the prices of independent levels. */
export const totalOf = (levels: readonly { readonly prices: readonly Estimate[] }[]): Estimate[] => {
  const prices = levels.map((level) => level.prices);
  return prices[0].map((_, k) => ({
    value: prices.reduce((total, level) => total + level[k].value, 0),
    standardError: Math.hypot(...prices.map((level) => level[k].standardError)),
  }));
};
