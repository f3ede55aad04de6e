import { InputError, refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { encodeModel } from '@kolmo/io/model-file';
import { discountFactor, forward, type Right } from '@kolmo/market';
import type { LocalVolatilityModel } from '@kolmo/sde';
import { aroundTheMoney, deviationOf } from './grids.js';
import { LIMITS } from './limits.js';
import type { Field, Shape, Saved } from './method.js';
import type { MethodName } from './methods/index.js';
import { intrinsicOf, type YieldMarket } from './quotes.js';
import { modelOf, type ModelOptions } from './sde-model.js';

export const KIND = 'volatility-surface';

export interface Place {
  readonly strike: number;
  /** Years. */
  readonly expiry: number;
}

/** The range of strikes that one expiry's quotes covered. */
export interface QuotedRange {
  readonly expiry: number;
  readonly strikes: readonly [lowest: number, highest: number];
}

export interface TableRequest {
  /** Default: the quoted ones. */
  readonly expiries?: readonly number[] | undefined;
  /** Default: for each expiry, 101 across the quoted range. */
  readonly strikes?: readonly number[] | undefined;
}

const COLUMNS = [
  'expiry',
  'strike',
  'forward',
  'call',
  'put',
  'impliedVolatility',
  'density',
  'localVolatility',
] as const;
export type SurfaceTable = Record<(typeof COLUMNS)[number], number[]>;

export interface Description {
  readonly method: MethodName;
  readonly market: YieldMarket;
  readonly domain: readonly QuotedRange[];
}

const TABLE_STRIKES = 101;

function checkExpiry(expiry: number): void {
  if (typeof expiry === 'number' && expiry >= 0 && expiry <= LIMITS.years) return;
  refuse('expiry', `must be from 0 to ${LIMITS.years} years, got ${quote(expiry)}`);
}

function defined(value: number, what: string, { strike, expiry }: Place): number {
  if (Number.isFinite(value) || expiry === 0) return value;
  throw new InputError(`The surface has no finite ${what} at strike ${strike} and expiry ${expiry}.`);
}

/** European prices at every strike and time. Make one with `fitSurface` or `loadSurface`. */
export class Surface implements Description {
  readonly method: MethodName;
  /** The spot and curves that the surface was fitted in. Simulate its model in this market. */
  readonly market: YieldMarket;
  /** What was quoted. Beyond it the surface is the method's extrapolation. */
  readonly domain: readonly QuotedRange[];
  readonly #state: Saved;
  readonly #shape: Shape;

  constructor({ method, market, domain }: Description, state: Saved, shape: Shape) {
    this.method = method;
    this.market = market;
    this.domain = domain;
    this.#state = state;
    this.#shape = shape;
  }

  forward(expiry: number): number {
    checkExpiry(expiry);
    return forward(this.market, expiry);
  }

  /** Today's price. */
  price(option: Place & { readonly right: Right }): number {
    const { right, strike, expiry } = option;
    if (right !== 'call' && right !== 'put') refuse('right', `must be "call" or "put", got ${quote(right)}`);
    const value = defined(this.#at(this.#shape.value, option), 'price', option);
    const level = this.forward(expiry);
    return (
      discountFactor(this.market, expiry) *
      level *
      ((expiry > 0 ? value : 0) + intrinsicOf(right, strike / level))
    );
  }

  /** Black's volatility. NaN where a method with arbitrage gives a price beyond its bounds. */
  impliedVolatility(place: Place): number {
    return this.#at((x, time) => this.#shape.deviation(x, time) / Math.sqrt(time), place);
  }

  /** The risk-neutral density of the price at `expiry`, for each unit of the strike. */
  density(place: Place): number {
    return defined(this.#at(this.#shape.density, place), 'density', place) / this.forward(place.expiry);
  }

  /** Dupire's volatility when the price is `strike` at time `expiry`. NaN where the surface has arbitrage. */
  localVolatility(place: Place): number {
    return this.#at(this.#shape.localVolatility, place);
  }

  /** The posterior standard deviation of `price`, from a Gaussian process. */
  uncertainty(place: Place): number {
    const { uncertainty } = this.#shape;
    if (!uncertainty)
      throw new InputError(`A ${this.method} surface has no bands. Fit with the method "gaussian-process".`);
    return (
      this.#at(uncertainty, place) * this.forward(place.expiry) * discountFactor(this.market, place.expiry)
    );
  }

  /** The local-volatility model, as plain data for `price`, `simulate` and job files. */
  toModel(options: ModelOptions = {}): LocalVolatilityModel {
    return modelOf(this, this.#shape.bends, options);
  }

  /** Columns for `writeCsv` and `writeParquet`, with a row for each expiry and strike. */
  table({ expiries = this.domain.map(({ expiry }) => expiry), strikes }: TableRequest = {}): SurfaceTable {
    const rows = expiries.flatMap((expiry) =>
      (strikes ?? this.quotedStrikes(expiry, TABLE_STRIKES)).map((strike) => ({
        expiry,
        strike,
        forward: this.forward(expiry),
        call: this.price({ right: 'call', strike, expiry }),
        put: this.price({ right: 'put', strike, expiry }),
        impliedVolatility: this.impliedVolatility({ strike, expiry }),
        density: this.density({ strike, expiry }),
        localVolatility: this.localVolatility({ strike, expiry }),
      })),
    );
    return Object.fromEntries(COLUMNS.map((name) => [name, rows.map((row) => row[name])])) as SurfaceTable;
  }

  /** Strikes across those of the first quoted expiry from this one on, closest together at the money. */
  quotedStrikes(expiry: number, count: number): number[] {
    const { strikes } = this.domain.find((range) => range.expiry >= expiry) ?? this.domain.at(-1)!;
    const level = this.forward(expiry);
    const [low, high] = strikes.map((strike) => Math.log(strike / level));
    const core = 2 * deviationOf(this, Math.max(expiry, this.domain[0].expiry));
    return aroundTheMoney(low, high, core, count).map((x) => x * level);
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    const { method, market, domain } = this;
    const tensors = Object.entries(this.#state).map(([name, data]) => [name, { shape: [data.length], data }]);
    return encodeModel({
      kind: KIND,
      domain,
      details: { method, market },
      tensors: Object.fromEntries(tensors),
    });
  }

  async save(path: string): Promise<void> {
    const { writeFileAtomic } = await import('@kolmo/io/files');
    await writeFileAtomic(path, this.toBytes());
  }

  /** At expiry 0, a field takes its value a moment later. */
  #at(field: Field, { strike, expiry }: Place): number {
    if (!(typeof strike === 'number' && strike > 0 && strike < Infinity)) {
      refuse('strike', `must be a positive number, got ${quote(strike)}`);
    }
    return field(strike / this.forward(expiry), Math.max(expiry, 1e-9));
  }
}
