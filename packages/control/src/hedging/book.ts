// A checked hedging problem, and the view that a policy has of it.
import { SCALAR } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { assetCount, dividendYieldOf, validate, zeroRate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { processOf, toFormulas } from '@kolmo/sde/engine';
import type * as z from 'zod';
import { Layout } from '../layout.js';
import type { Control, Numbers } from '../process.js';
import { View } from '../view.js';
import { hedgeSchema, type HedgeProblem, type Instrument } from './problem.js';

const OWN_NAMES = ['held', 'profit', 'memory', 'remember'];
/** Models whose discounted prices have no drift, so that trading alone cannot gain. */
const FAIR_MODELS =
  /^(black-scholes|bachelier|cev|local-volatility|heston|sabr|rough-bergomi|merton|bates|variance-gamma)$/;
const DECAY = 'max(kappa * (T - t), 1e-9)';
/** The variance that Heston's model expects, on average, from now to expiry. */
export const EXPECTED_VARIANCE = `(theta - (max(v, 0) - theta) * expm1(-${DECAY}) / ${DECAY})`;

export interface ViewSettings {
  /** The likely size of each instrument's position. */
  readonly reaches?: Readonly<Record<string, number>>;
  readonly memory?: number;
  readonly parameters?: Readonly<Record<string, Numbers>>;
  readonly observe?: Readonly<Record<string, Formula>>;
}

const zeros = (length: number): Numbers => (length === SCALAR ? 0 : Array<number>(length).fill(0));
const lengthOf = (count: number): number => (count > 1 ? count : SCALAR);

export class Book {
  readonly problem: z.output<typeof hedgeSchema>;
  readonly instruments: Readonly<Record<string, Instrument>>;
  /** The name of the state that is the asset's price. */
  readonly asset: string;
  readonly modelStates: Layout;
  /** The model's states and then the tracks: all that no trade can move. */
  readonly states: Layout;
  readonly positions: Layout;
  /** For each position, the share of a trade that is lost. */
  readonly costs: readonly number[];
  readonly payoff: string;
  readonly #parameters: Readonly<Record<string, Numbers>>;

  constructor(given: HedgeProblem) {
    const problem = (this.problem = validate(hedgeSchema, given));
    const { market, product, instruments = { shares: { type: 'asset' } }, track = {} } = problem;
    const { dynamics, equations } = processOf({ ...problem, dates: problem.rebalances + 1 });
    const { variables } = dynamics.observe(toFormulas(dynamics.initial));
    const assets = assetCount(market);
    this.instruments = instruments;
    this.asset = dynamics.asset;
    this.modelStates = Layout.of(variables);
    const lengths = Object.entries(variables).map(([name, { length }]) => [name, length] as const);
    this.states = new Layout([...lengths, ...Object.keys(track).map((name) => [name, SCALAR] as const)]);
    this.positions = new Layout(
      Object.entries(instruments).map(([name, { type }]) => [
        name,
        type === 'asset' ? variables[this.asset].length : SCALAR,
      ]),
    );
    this.costs = this.positions.entries.flatMap(({ name, length }) =>
      Array<number>(length || 1).fill(this.instruments[name].cost ?? problem.cost ?? 0),
    );
    const yields = Array.from({ length: assets }, (_, i) =>
      zeroRate(dividendYieldOf(market, i), product.expiry),
    );
    this.#parameters = {
      ...equations.parameters,
      spot: assets > 1 ? market.spot : [market.spot].flat()[0],
      r: zeroRate(market.rate, product.expiry),
      q: assets > 1 ? yields : yields[0],
    };
    this.#check();
    const sign = product.right === 'put' ? -1 : 1;
    this.payoff = product.payoff ?? `max(${sign} * (${this.asset} - ${product.strike}), 0)`;
  }

  #check(): void {
    const { product, model, track = {} } = this.problem;
    const terms = [product.right, product.strike].filter((term) => term !== undefined).length;
    if (terms !== (product.payoff === undefined ? 2 : 0))
      refuse('product', 'needs either right and strike, or a payoff');
    if (terms > 0 && this.modelStates.entries.some(({ name, length }) => name === this.asset && length > 1))
      refuse('product', 'needs a payoff, such as "max(mean(S) - 100, 0)", since there are several assets');
    if (this.positions.size === 0) refuse('instruments', 'must name at least one instrument');
    const taken = new Set([...OWN_NAMES, ...Object.keys(this.#parameters)]);
    const claim = (field: string, name: string): void => {
      if (taken.has(name)) refuse(field, `uses the name ${name}, which is taken. Rename it`);
      taken.add(name);
    };
    for (const { name } of this.modelStates.entries) claim('model.state', name);
    for (const name of Object.keys(track)) claim('track', name);
    for (const [name, { type }] of Object.entries(this.instruments)) {
      claim('instruments', name);
      if (type === 'variance-swap' && model.type !== 'heston')
        refuse(`instruments.${name}`, 'needs the heston model. Under another, give its price as a formula');
    }
  }

  /** Whether every instrument is known to be a fair bet. */
  get isFair(): boolean {
    const isBuiltIn = Object.values(this.instruments).every(({ type }) => type !== 'formula');
    return isBuiltIn && FAIR_MODELS.test(this.problem.model.type ?? '');
  }

  /** Black-Scholes delta and gamma of one option as formulas, if the product is a call or put with a volatility. */
  get greeks(): { delta: string; gamma: string } | undefined {
    const { product, model } = this.problem;
    const own: Partial<Record<string, string>> = {
      'black-scholes': 'volatility',
      heston: `sqrt(${EXPECTED_VARIANCE})`,
      bates: `sqrt(${EXPECTED_VARIANCE})`,
    };
    const volatility = this.problem.volatility ?? own[model.type ?? ''];
    if (volatility === undefined || product.strike === undefined) return undefined;
    const price = `max(${this.asset}, ${1e-9 * product.strike})`;
    const deviation = `max((${volatility}) * sqrt(T - t), 1e-6)`;
    const d1 = `(log(${price} / ${product.strike}) + (r - q) * (T - t)) / ${deviation} + ${deviation} / 2`;
    return {
      delta: `(exp(-q * (T - t)) * (normalCdf(${d1}) - ${product.right === 'put' ? 1 : 0}))`,
      gamma: `(exp(-q * (T - t)) * normalPdf(${d1}) / (${price} * ${deviation}))`,
    };
  }

  /** A policy's state is `states`, `held`, `profit` and its `memory`. Its controls are `positions` and `remember`. */
  view({ reaches, memory = 0, parameters, observe }: ViewSettings = {}): View {
    const controls = this.positions.entries.map(({ name, length }): [string, Control] => {
      const reach = reaches?.[name] ?? 1;
      return [name, { size: length || undefined, range: [-reach, reach] }];
    });
    return new View({
      horizon: this.problem.product.expiry,
      steps: this.problem.rebalances,
      parameters: { ...this.#parameters, ...parameters },
      state: {
        ...Object.fromEntries(this.states.entries.map(({ name, length }) => [name, zeros(length)])),
        held: zeros(lengthOf(this.positions.size)),
        profit: 0,
        ...(memory > 0 && { memory: zeros(memory) }),
      },
      controls: {
        ...Object.fromEntries(controls),
        ...(memory > 0 && { remember: { size: memory, range: [-1, 1] as const } }),
      },
      observe,
    });
  }
}
