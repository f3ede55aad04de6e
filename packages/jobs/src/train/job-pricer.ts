import { InputError, spread, type DeviceChooser } from '@kolmo/kernel';
import { priceAll, type GreekName, type PriceResult, type TradeRequest } from '@kolmo/pricing';
import type { Columns, Labels, RunOptions } from '@kolmo/surrogates';
import type { JobOptions } from '../options.js';
import { priceJob, type PriceJob } from '../price.js';
import { significant } from '../summary/format.js';
import { greekOf, slopeIn, withValue, type Path } from './fields.js';
import { priceJobs, type Label } from './price-jobs.js';

/** Many rough labels teach a learner more than a few fine ones. */
const LABEL_PATHS = 2048;
/** A cluster's task has at most this many prices, and each of its threads gets several tasks. */
const [TASK_PRICES, TASKS_FOR_EACH_THREAD] = [128, 4];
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
    /** Is shown the heavy choices of device, wherever they were made, since a result names the heaviest. */
    private readonly recording: JobOptions['device'],
  ) {
    this.#job = { ...job, greeks: false };
  }

  /** Prices one point to settle the method, and which derivatives it has. */
  async prepare(point: Readonly<Record<string, number>>, wantsSlopes: boolean): Promise<PriceResult> {
    const names = Object.keys(this.paths);
    const given = this.#job.method as
      | { type?: string; paths?: number; tolerance?: number; multilevel?: true }
      | undefined;
    const options = { ...this.options, device: this.recording };
    let result = await priceJob(this.#jobAt(point), options);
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
    if (greeks.length > 0 || this.#isSimulated) result = await priceJob(this.#jobAt(point), options);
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
    const { device, threads, executor } = this.options;
    const jobs = points.map((point) => this.#jobAt(point));
    const trades = this.#isSimulated ? [] : jobs.map(({ version: _, ...trade }) => trade as TradeRequest);
    const batched = { device: this.recording, threads, executor, signal, priceOne: async () => undefined };
    const results: (Label | undefined)[] = [...(await priceAll(trades, batched)).results];

    const open = jobs.flatMap((job, row) => (results[row] ? [] : { row, job, seed: nextSeed() }));
    const shares = executor ? TASKS_FOR_EACH_THREAD * executor.parallelism : open.length;
    const size = Math.min(Math.ceil(open.length / shares), TASK_PRICES);
    const tasks = Array.from({ length: Math.ceil(open.length / size) }, (_, k) =>
      open.slice(k * size, (k + 1) * size),
    );
    let done = 0;
    const shared = { isSimulated: this.#isSimulated };
    for await (const { labels, heaviest } of spread(priceJobs, shared, tasks, {
      device,
      threads,
      executor,
      signal,
    })) {
      if (heaviest) (this.recording as DeviceChooser)(...heaviest);
      for (const label of labels) {
        const { row } = open[done++];
        if (typeof label === 'string') {
          const place = Object.entries(points[row]).map(([name, value]) => `${name} ${significant(value)}`);
          throw new InputError(`The job cannot be priced at ${place.join(', ')}: ${label}`, {
            field: 'domain',
          });
        }
        results[row] = label;
        onProgress?.({ stage: 'training', done: row, total: jobs.length });
      }
    }
    const column = (read: (result: Label) => number | undefined): Float64Array =>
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
