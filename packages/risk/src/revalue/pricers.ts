// Calls the trades' real pricers: a few at a time, counted, remembered for a checkpoint, and with their failures kept.
import { modelChecksum } from '@kolmo/io/model-file';
import type { RunOptions } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import { wholeNumber } from '@kolmo/kernel/settings';
import type { Answers } from '../stand-in/learn.js';
import type { BatchPrices, PricerOptions, TradeBatchPricer, TradePricer } from '../trade.js';
import type { Position } from './position.js';

export interface CallOptions extends Omit<RunOptions, 'onProgress' | 'precision'> {
  /** Calls to asynchronous `pricer`s under way at once, over all trades. Default 1. */
  readonly concurrency?: number | undefined;
}

export interface Prices extends Answers {
  /** Why the first point without a value has none. */
  readonly fault?: string | undefined;
}

/** Where answers are kept, so that a resumed job need not ask again. */
export interface Memory {
  recall(key: string): Float64Array | undefined;
  remember(key: string, values: Float64Array): Promise<void>;
}

type Columns = Readonly<Record<string, Float64Array>>;
type Limiter = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Enough batches under way to keep the threads of one machine busy while each is set up. */
const LEAST_BATCHES = 4;

function limiter(most: () => number): Limiter {
  const waiting: (() => void)[] = [];
  let running = 0;
  const admit = (): void => {
    for (; running < most() && waiting.length > 0; running++) waiting.shift()!();
  };
  return async (work) => {
    await new Promise<void>((resolve) => {
      waiting.push(resolve);
      admit();
    });
    try {
      return await work();
    } finally {
      running--;
      admit();
    }
  };
}

const pointOf = (columns: Columns, row: number): Record<string, number> =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[row]]));

function faultAt(columns: Columns, row: number, cause: string): string {
  const inputs = Object.entries(pointOf(columns, row)).map(([name, x]) => `${name} ${+x.toPrecision(8)}`);
  return inputs.length > 0 ? `At ${inputs.join(', ')}: ${cause}` : cause;
}

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export class Pricers {
  readonly options: Omit<PricerOptions, 'time'>;
  readonly #concurrency: number;
  readonly #singly: Limiter;
  readonly #inBatches: Limiter;
  readonly #pause: () => Promise<void>;
  /** A failure of the executor, which is no fault of the trade whose pricer met it. */
  #breakdown?: { readonly error: unknown };

  constructor(
    { concurrency = 1, ...options }: CallOptions,
    private readonly memory?: Memory,
  ) {
    this.#concurrency = wholeNumber('concurrency', concurrency, 1, 10_000);
    this.options = { ...options, ...(options.executor && { executor: this.#watched(options.executor) }) };
    this.#singly = limiter(() => concurrency);
    this.#inBatches = limiter(() =>
      Math.max(LEAST_BATCHES, 2 * (options.executor?.parallelism ?? options.threads ?? 0)),
    );
    this.#pause = pauser(options.signal);
  }

  /** Values of one unit, with NaN where there is none. It throws only if the job as a whole cannot go on. */
  async at(position: Position, shocks: readonly Float64Array[], rows: number, time: number): Promise<Prices> {
    const { pricer, batchPricer } = position.trade;
    const columns = position.columnsAt(shocks, rows, time);
    if (batchPricer) return this.#inBatches(() => this.#batch(batchPricer, columns, rows, time));
    if (pricer) return this.#oneByOne(pricer, columns, rows, time);
    const cause = position.trade.surrogate
      ? 'that is outside the domain of its surrogate'
      : 'its formula has no value';
    const fault = faultAt(columns, 0, `${cause}, and it has no pricer to ask instead.`);
    return { values: new Float64Array(rows).fill(NaN), noise: 0, fault };
  }

  /** As `at`, for the prices that a checkpoint holds. */
  async remembered(
    position: Position,
    shocks: readonly Float64Array[],
    rows: number,
    time: number,
  ): Promise<Prices> {
    if (!this.memory) return this.at(position, shocks, rows, time);
    const tensors = Object.fromEntries(shocks.map((data, axis) => [axis, { shape: [rows], data }]));
    const key = `${position.index} ${rows} ${modelChecksum({ kind: 'points', tensors })}`;
    const known = this.memory.recall(key);
    if (known) return { noise: known[0], values: known.subarray(1) };
    const prices = await this.at(position, shocks, rows, time);
    if (!prices.fault) await this.memory.remember(key, Float64Array.from([prices.noise, ...prices.values]));
    return prices;
  }

  #watched<Target extends object>(executor: Target): Target {
    const note = (error: unknown): never => {
      if ((error as Error | undefined)?.name !== 'AbortError') this.#breakdown ??= { error };
      throw error;
    };
    return new Proxy(executor, {
      get(target, name) {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function') return member;
        return (...given: unknown[]) => Promise.resolve(member.apply(target, given)).catch(note);
      },
    });
  }

  #checkRunning(): void {
    this.options.signal?.throwIfAborted();
    if (this.#breakdown) throw this.#breakdown.error;
  }

  async #batch(pricer: TradeBatchPricer, columns: Columns, rows: number, time: number): Promise<Prices> {
    await this.#pause();
    this.#checkRunning();
    try {
      const answer = await pricer(structuredClone(columns), { ...this.options, time });
      const {
        values: given,
        standardErrors = [],
        reason,
      } = ('length' in answer ? { values: answer } : answer) as BatchPrices;
      if (given?.length !== rows)
        throw new Error(`The batchPricer gave ${given?.length} values for ${rows} points.`);
      const values = new Float64Array(rows).fill(NaN);
      let [bad, noise] = [-1, 0];
      for (let row = 0; row < rows; row++) {
        if (Number.isFinite(given[row])) values[row] = given[row];
        else if (bad < 0) bad = row;
      }
      for (let row = 0; row < standardErrors.length; row++) noise = Math.max(noise, standardErrors[row] || 0);
      return {
        values,
        noise,
        fault: bad < 0 ? undefined : faultAt(columns, bad, reason ?? `the pricer gave ${quote(given[bad])}.`),
      };
    } catch (error) {
      this.#checkRunning();
      return { values: new Float64Array(rows).fill(NaN), noise: 0, fault: messageOf(error) };
    }
  }

  async #oneByOne(pricer: TradePricer, columns: Columns, rows: number, time: number): Promise<Prices> {
    const values = new Float64Array(rows).fill(NaN);
    const options = { ...this.options, time };
    let [next, noise] = [0, 0];
    let first: { row: number; cause: string } | undefined;
    const lane = async (): Promise<void> => {
      for (let row = next++; row < rows; row = next++) {
        await this.#pause();
        this.#checkRunning();
        try {
          const price = await pricer(pointOf(columns, row), options);
          const isEstimate = typeof price === 'object' && price !== null;
          const value = isEstimate ? ('value' in price ? price.value : price.price) : price;
          if (!Number.isFinite(value)) throw new Error(`the pricer gave ${quote(value ?? price)}.`);
          values[row] = value;
          if (isEstimate) noise = Math.max(noise, price.standardError || 0);
        } catch (error) {
          this.#checkRunning();
          if (!first || row < first.row) first = { row, cause: messageOf(error) };
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(this.#concurrency, rows) }, () => this.#singly(lane)));
    return { values, noise, fault: first && faultAt(columns, first.row, first.cause) };
  }
}
