import { InputError } from '@kolmo/kernel/errors';
import { priceAll, type GreekName, type PriceResult, type TradeRequest } from '@kolmo/pricing';
import type { Columns, Labels, RunOptions } from '@kolmo/surrogates';
import type { JobOptions } from '../options.js';
import { priceJob, type PriceJob } from '../price.js';
import { significant } from '../summary/format.js';
import { greekOf, slopeIn, withValue, type Path } from './fields.js';

/** Many rough labels teach a learner more than a few fine ones. */
const LABEL_PATHS = 2048;
/** A device is chosen for about this many prices, which repay compiling as one would not. */
const USUAL_PRICES = 1000;
/** Seeds that each seed of the user's has to itself. */
const SEEDS = 2 ** 24;

/** A pricing job as a function of some of its numbers. */
export class JobPricer {
  #job: PriceJob;
  #calls = 0;
  #isSimulated = false;
  /** The inputs whose derivatives come with each label. */
  slopes: readonly string[] = [];

  constructor(
    job: PriceJob,
    private readonly paths: Readonly<Record<string, Path>>,
    private readonly options: JobOptions & { readonly seed: number },
  ) {
    this.#job = { ...job, greeks: false };
  }

  /** Prices one point to settle the method, and which derivatives it has. */
  async prepare(point: Readonly<Record<string, number>>, wantsSlopes: boolean): Promise<PriceResult> {
    const names = Object.keys(this.paths);
    const given = this.#job.method as
      | { type?: string; paths?: number; tolerance?: number; multilevel?: true }
      | undefined;
    let result = await priceJob(this.#jobAt(point), this.options);
    this.#isSimulated = result.standardError > 0 || result.method === 'monte-carlo';
    if (result.method === 'monte-carlo' && given?.paths === undefined && given?.tolerance === undefined) {
      // Steps chosen for so few paths would leave a bias that no averaging removes.
      const steps = given?.multilevel ? {} : { steps: result.steps };
      this.#job = { ...this.#job, method: { ...steps, ...given, type: 'monte-carlo', paths: LABEL_PATHS } };
    }
    const greeks = wantsSlopes
      ? [...new Set(names.flatMap((name): GreekName | [] => greekOf(this.paths[name])?.[0] ?? []))]
      : [];
    if (greeks.length > 0) this.#job = { ...this.#job, greeks };
    if (greeks.length > 0 || this.#isSimulated) result = await priceJob(this.#jobAt(point), this.options);
    this.slopes = names.filter((name) => slopeIn(result.greeks, this.paths[name]) !== undefined);
    return result;
  }

  /** Every price of a simulation has a seed of its own, so that the noise averages out. */
  readonly fresh = (points: Columns, options: RunOptions = {}): Promise<Labels> =>
    this.#label(points, options, () => (this.options.seed % SEEDS) * SEEDS + (++this.#calls % SEEDS));

  /** All share one seed. An interpolant needs that: the noise is then smooth. */
  readonly common = (points: Columns, options: RunOptions = {}): Promise<Labels> =>
    this.#label(points, options, () => (this.options.seed % SEEDS) * SEEDS);

  #jobAt(point: Readonly<Record<string, number>>): PriceJob {
    return Object.entries(point).reduce(
      (job, [name, value]) => withValue(job, this.paths[name], value),
      this.#job,
    );
  }

  async #label(
    columns: Columns,
    { signal, onProgress }: RunOptions,
    nextSeed: () => number,
  ): Promise<Labels> {
    const entries = Object.entries(columns);
    const points = Array.from(entries[0][1], (_, row) =>
      Object.fromEntries(entries.map(([name, column]) => [name, column[row]])),
    );
    const { device: given, threads } = this.options;
    const device: typeof given =
      typeof given === 'function' && this.#isSimulated
        ? (work, size) => given(USUAL_PRICES * work, size)
        : given;
    const jobs = points.map((point) => this.#jobAt(point));
    const trades = this.#isSimulated ? [] : jobs.map(({ version: _, ...trade }) => trade as TradeRequest);
    const results = [...(await priceAll(trades, { device, threads, signal })).results];
    for (const [row, job] of jobs.entries()) {
      if (results[row]) continue;
      onProgress?.({ stage: 'training', done: row, total: jobs.length });
      results[row] = await priceJob(job, { device, threads, signal, seed: nextSeed() }).catch(
        (cause: unknown) => {
          if (!(cause instanceof InputError)) throw cause;
          const place = Object.entries(points[row]).map(([name, value]) => `${name} ${significant(value)}`);
          throw new InputError(
            `The job cannot be priced at ${place.join(', ')}: ${cause.message}`,
            { field: 'domain' },
            { cause },
          );
        },
      );
    }
    const column = (read: (result: PriceResult) => number | undefined): Float64Array =>
      Float64Array.from(results, (result) => read(result!) ?? NaN);
    const slopes = this.slopes.map((name) => [
      name,
      column(({ greeks }) => slopeIn(greeks, this.paths[name])),
    ]);
    return {
      values: column(({ price }) => price),
      standardErrors: this.#isSimulated ? column(({ standardError }) => standardError) : undefined,
      gradients: slopes.length > 0 ? Object.fromEntries(slopes) : undefined,
    };
  }
}
