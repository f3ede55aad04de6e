// The value of one counterparty's trades on every path, date after date.
import { refuse } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { addMultiple } from '@kolmo/math';
import type { Failure } from '../result.js';
import type { Trade } from '../trade.js';
import type { Snapshot } from './markets.js';
import { type Shocks, Unvalued, type Valuing, valuesOnPaths } from './path-values.js';
import { type Held, isPathTrade, type NettingSet } from './request.js';
import type { Follower, Moment, PathValues } from './types.js';

type Settings = Omit<Valuing, 'time' | 'weights'> & { readonly assets: readonly string[] };

const factorsOf = ({ inputs }: Trade): string[] =>
  Object.values(inputs ?? {}).flatMap((input) => (typeof input === 'object' ? (input?.factor ?? []) : []));

export class NettedTrades {
  readonly failures: Failure[] = [];
  readonly #plain: readonly (Held & { readonly terms: Trade })[];
  readonly #followed: readonly (Held & {
    readonly follower: Follower;
    readonly fixings: ReadonlySet<number>;
  })[];
  readonly #assets: readonly string[];
  readonly #settings: Omit<Settings, 'assets'>;
  #todaysRates: Snapshot['rates'] | undefined;

  constructor({ held }: NettingSet, { assets, ...settings }: Settings) {
    this.#assets = assets;
    this.#settings = settings;
    this.#plain = held.flatMap((one) => {
      if (isPathTrade(one.trade)) return [];
      const { counterparty: _, maturity: __, ...terms } = one.trade;
      return { ...one, terms };
    });
    this.#followed = held.flatMap(({ trade, ...one }) =>
      isPathTrade(trade)
        ? { ...one, trade, follower: trade.follow(settings.paths), fixings: new Set(trade.fixingTimes) }
        : [],
    );
  }

  async fix(now: Snapshot): Promise<void> {
    for (const one of this.#followed) {
      if (one.fixings.has(now.time))
        await this.#noting(now, [one], async () => one.follower.fix?.(this.#moment(now)));
    }
  }

  /** After the payments of that date. It means nothing once there are `failures`. */
  async value(now: Snapshot): Promise<PathValues> {
    const values = new Float64Array(now.paths);
    let error = 0;
    const take = (part: PathValues): void => {
      addMultiple(values, 1, part.values);
      error += part.error;
    };
    const isLive = ({ maturity }: Held): boolean => maturity > now.time;
    const plain = this.#plain.filter(isLive);
    const trades = plain.map(({ terms }) => terms);
    const shocks = this.#shocks(trades, now);
    await this.#noting(now, plain, async () =>
      take(await valuesOnPaths(trades, shocks, { ...this.#settings, time: now.time })),
    );
    for (const one of this.#followed.filter(isLive))
      await this.#noting(now, [one], async () => (await one.follower.value(this.#moment(now))).forEach(take));
    return { values, error };
  }

  #shocks(trades: readonly Trade[], now: Snapshot): Shocks[] {
    const today = (this.#todaysRates ??= now.rates);
    const known = [...this.#assets, ...Object.keys(today).filter((name) => name !== 'discount')];
    const shocks = [...new Set(trades.flatMap(factorsOf))].map((name): Shocks => {
      if (this.#assets.includes(name)) return { name, shock: 'log', column: now.growth(name).map(Math.log) };
      if (known.includes(name))
        return { name, shock: 'absolute', column: now.rates[name].map((x) => x - today[name][0]) };
      const hint = didYouMean(name, known) || `There are ${list(known.map(quote)) || 'none'}.`;
      return refuse(
        'trades',
        `must have factors that are assets or states of the rate model, got ${quote(name)}. ${hint.replace(/\.$/, '')}`,
      );
    });
    // Trades that nothing moves still need a column to be valued along.
    return shocks.length > 0
      ? shocks
      : [{ name: '', shock: 'absolute', column: new Float64Array(now.paths) }];
  }

  #moment(now: Snapshot): Moment {
    return {
      ...now,
      value: (trades, columns, weights) => {
        const shocks = Object.entries(columns).map(
          ([name, column]) => ({ name, shock: 'absolute', column }) as const,
        );
        return valuesOnPaths(trades, shocks, { ...this.#settings, time: 0, weights });
      },
    };
  }

  /** Records the trades among `owners` that `work` finds no value for. A lone owner answers for all its parts. */
  async #noting(now: Snapshot, owners: readonly Held[], work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Unvalued)) throw error;
      const when = now.time === 0 ? 'today' : `after ${+now.time.toPrecision(4)} years`;
      for (const [place, reason] of error.reasons) {
        const { trade, index } = owners[Math.min(place, owners.length - 1)];
        if (!this.failures.some((failure) => failure.trade === index))
          this.failures.push({ id: trade.id, trade: index, reason: `It has no value ${when}. ${reason}` });
      }
    }
  }
}
