// Published early-exercise problems. Values are from quadrature where the problem has one or two dimensions.
import { defineModel } from '@kolmo/sde';
import type { RegressionRequest } from '@kolmo/stopping';
import type { Described } from '../problem.js';

type Trade = Pick<RegressionRequest, 'model' | 'market' | 'product'>;

export interface StoppingProblem extends Described {
  /** Several for a table that varies the spot. */
  readonly trades: readonly Trade[];
  /** The true or the published value of each. */
  readonly known?: readonly number[];
  readonly method?: RegressionRequest['method'];
}

interface Lognormal {
  readonly assets?: number;
  readonly spot: number;
  readonly volatility: number | readonly number[];
  readonly correlation?: number;
  readonly rate: number;
  readonly dividendYield?: number;
}

const bermudan = (expiry: number, exerciseTimes: number, payoff: string): Trade['product'] => ({
  type: 'bermudan',
  expiry,
  exerciseTimes,
  payoff,
});

function lognormal(
  { assets = 1, spot, volatility, correlation, ...rates }: Lognormal,
  product: Trade['product'],
): Trade {
  const market = { spot: assets > 1 ? Array<number>(assets).fill(spot) : spot, ...rates };
  return { model: { type: 'black-scholes', volatility, correlation }, market, product };
}

const put = (spot: number, volatility: number, expiry: number, dates = 50 * expiry): Trade =>
  lognormal({ spot, volatility, rate: 0.06 }, bermudan(expiry, dates, 'max(40 - S, 0)'));

const maxCall = (assets: number, spot: number, volatility: Lognormal['volatility'] = 0.2): Trade =>
  lognormal(
    { assets, spot, volatility, rate: 0.05, dividendYield: 0.1 },
    bermudan(3, 9, 'max(max(S) - 100, 0)'),
  );

const unequal = (assets: number): number[] =>
  Array.from({ length: assets }, (_, i) =>
    assets <= 5 ? 0.08 + (0.32 * i) / (assets - 1) : 0.1 + (i + 1) / (2 * assets),
  );

type Entry = [id: string, problem: StoppingProblem];

const one = (id: string, described: Described, trade: Trade, known?: number): Entry => [
  id,
  { ...described, trades: [trade], ...(known && { known: [known] }) },
];

export const DEEP_STOPPING = 'Becker, Cheridito and Jentzen (2019)';

/** By spot, for volatilities 0.2 and 0.4, each for 1 and 2 years. */
const PUTS = {
  '36': [4.4778, 4.8402, 7.1013, 8.5068],
  '38': [3.2501, 3.7448, 6.1476, 7.668],
  '40': [2.3141, 2.8846, 5.312, 6.9171],
  '42': [1.617, 2.2124, 4.5825, 6.2443],
  '44': [1.1099, 1.6898, 3.9477, 5.6412],
};

/** By assets, for spots 90, 100 and 110. */
const MAX_CALLS = {
  sym: {
    '2': [8.074, 13.899, 21.349],
    '3': [11.287, 18.69, 27.573],
    '5': [16.644, 26.159, 36.772],
    '10': [26.24, 38.337, 50.886],
    '20': [37.802, 51.668, 65.628],
    '30': [44.953, 59.659, 74.368],
    '50': [54.057, 69.736, 85.463],
    '100': [66.556, 83.584, 100.663],
    '200': [79.174, 97.612, 116.088],
    '500': [96.147, 116.425, 136.765],
  },
  asym: {
    '2': [14.339, 19.808, 27.158],
    '3': [19.091, 26.682, 35.829],
    '5': [27.662, 37.985, 49.499],
    '10': [85.987, 104.741, 123.745],
    '20': [126.095, 149.779, 173.536],
    '30': [154.699, 181.586, 208.557],
    '50': [196.321, 227.886, 259.321],
    '100': [263.679, 302.765, 341.575],
    '200': [345.146, 392.958, 440.815],
    '500': [477.102, 539.577, 602.252],
  },
};

/** A geometric mean is itself lognormal. By assets. */
const GEOMETRIC_PUTS = {
  rho02: {
    correlation: 0.2,
    rate: 0.05,
    values: { '2': 4.5712, '5': 3.4076, '10': 2.9298, '20': 2.6643, '40': 2.5231, '100': 2.4354 },
  },
  indep: {
    correlation: undefined,
    rate: 0.02,
    values: { '5': 3.3455, '10': 2.3978, '20': 1.7122, '50': 1.0924, '100': 0.776 },
  },
};

const BASKET_PUTS = [0.060336, 0.03882, 0.02947, 0.02404];
/** By strike, for volatilities 0.2, 0.3 and 0.4. */
const AMERICAN_PUTS = { 36: [2.0876, 3.4312, 4.7866], 40: [4.4867, 5.7381, 7.1092] };

const QUANTLIB = "QuantLib's tests";
const FANG_OOSTERLEE = 'Fang and Oosterlee (2011)';

const HESTON_SPOTS = [8, 9, 10, 11, 12];
const HESTON_AMERICANS = [2, 1.10763, 0.520038, 0.213681, 0.082046];
const HESTON_BERMUDANS = {
  10: [1.982, 1.1028, 0.5172, 0.2124, 0.0815],
  20: [1.9905, 1.1052, 0.5186, 0.213, 0.0818],
};

const heston = (spot: number, product: Trade['product']): Trade => ({
  model: { type: 'heston', v0: 0.0625, kappa: 5, theta: 0.16, volOfVol: 0.9, rho: 0.1 },
  market: { spot, rate: 0.1 },
  product,
});

const FELLER_VIOLATED: Trade = {
  model: { type: 'heston', v0: 0.0348, kappa: 1.15, theta: 0.0348, volOfVol: 0.39, rho: -0.64 },
  market: { spot: 100, rate: 0.04 },
  product: bermudan(0.25, 20, 'max(100 - S, 0)'),
};

const EXPONENTIAL_VOLATILITY: Trade = {
  model: defineModel({
    parameters: { alpha: 0.015, level: 2.95, nu: 3 },
    state: { S: 'spot', Y: 'log(0.35)' },
    drift: { S: 'r * S', Y: 'alpha * (level - Y)' },
    diffusion: { S: 'exp(Y) * S', Y: 'nu' },
    correlation: -0.03,
  }),
  market: { spot: 90, rate: 0.0225 },
  product: bermudan(50 / 252, 50, 'max(100 - S, 0)'),
};

/** Three have no value here: the figures quoted for them do not fit their contracts. */
const MLOSP: [summary: string, Trade, number?][] = [
  ['A put at the money', put(40, 0.2, 1, 25), 2.3087],
  ['A put out of the money', put(44, 0.2, 1, 25), 1.1069],
  [
    'A put on the mean of 2 assets',
    lognormal({ assets: 2, spot: 40, volatility: 0.2, rate: 0.06 }, bermudan(1, 25, 'max(40 - mean(S), 0)')),
    1.4659,
  ],
  ['A call on the best of 2 assets', maxCall(2, 110), 21.3438],
  ['A put under stochastic volatility', EXPONENTIAL_VOLATILITY],
  ['A call on the best of 3 assets', maxCall(3, 90), 11.29],
  ['A call on the best of 5 assets', maxCall(5, 100), 26.159],
  ['A call on the best of 5 unequal assets', maxCall(5, 70, unequal(5))],
  [
    'A put on the mean of 5 correlated assets',
    lognormal(
      { assets: 5, spot: 100, volatility: 0.2, correlation: 0.2, rate: 0.05 },
      bermudan(3, 20, 'max(100 - mean(S), 0)'),
    ),
  ],
];

const each = <Value>(
  byNumber: Record<number, Value>,
  entries: (key: number, value: Value) => Entry[],
): Entry[] => Object.entries(byNumber).flatMap(([key, value]) => entries(Number(key), value));

export const stoppingProblems: Readonly<Record<string, StoppingProblem>> = Object.fromEntries([
  ...each(PUTS, (spot, values) =>
    values.map((known, k) => {
      const [percent, years] = [k < 2 ? 20 : 40, 1 + (k % 2)];
      return one(
        `ls-put-S${spot}-vol${percent}-T${years}`,
        {
          summary: 'A put with 50 dates a year',
          source: 'Longstaff and Schwartz (2001), table 1; value by quadrature',
        },
        put(spot, percent / 100, years),
        known,
      );
    }),
  ),
  ...Object.entries(MAX_CALLS).flatMap(([kind, table]) =>
    each(table, (assets, values) =>
      [90, 100, 110].map((spot, k) => {
        const trade = maxCall(assets, spot, kind === 'sym' ? 0.2 : unequal(assets));
        return one(
          `maxcall-${kind}-d${assets}-S${spot}`,
          {
            summary: 'A Bermudan call on the best asset',
            source: `${DEEP_STOPPING}, table ${kind === 'sym' ? 1 : 2}: the middle of their bounds`,
          },
          trade,
          values[k],
        );
      }),
    ),
  ),
  ...Object.entries(GEOMETRIC_PUTS).flatMap(([kind, { values, ...market }]) =>
    each(values, (assets, known) => {
      const product = bermudan(1, 10, 'max(100 - exp(mean(log(S))), 0)');
      const trade = lognormal({ assets, spot: 100, volatility: 0.2, ...market }, product);
      return [
        one(
          `geoput-${kind}-d${assets}`,
          { summary: 'A Bermudan put on a geometric mean', source: 'Quadrature in one dimension' },
          trade,
          known,
        ),
      ];
    }),
  ),
  ...BASKET_PUTS.map((known, k) => {
    const trade = lognormal(
      { assets: k + 1, spot: 1, volatility: 0.2, rate: 0.05 },
      bermudan(1, 10, 'max(1 - mean(S), 0)'),
    );
    return one(
      `stopt-basket-put-d${k + 1}`,
      { summary: 'A Bermudan put on a mean', source: 'The tests of StOpt 5.5' },
      trade,
      known,
    );
  }),
  ...each(AMERICAN_PUTS, (strike, values) =>
    [20, 30, 40].map((percent, k) => {
      const trade = lognormal(
        { spot: 36, volatility: percent / 100, rate: 0.06 },
        { type: 'american', right: 'put', strike, expiry: 1 },
      );
      return one(
        `ql-put-K${strike}-vol${percent}`,
        { summary: 'An American put by regression', source: QUANTLIB },
        trade,
        values[k],
      );
    }),
  ),
  ...HESTON_SPOTS.map((spot, k) => {
    const trade = heston(spot, { type: 'american', right: 'put', strike: 10, expiry: 0.25 });
    return one(
      `heston-american-S${spot}`,
      { summary: 'An American put under Heston', source: QUANTLIB },
      trade,
      HESTON_AMERICANS[k],
    );
  }),
  ...each(HESTON_BERMUDANS, (dates, known) => {
    const trades = HESTON_SPOTS.map((spot) => heston(spot, bermudan(0.25, dates, 'max(10 - S, 0)')));
    return [
      [
        `heston-bermudan-M${dates}`,
        { summary: 'Bermudan puts under Heston at five spots', source: FANG_OOSTERLEE, trades, known },
      ],
    ];
  }),
  one(
    'heston-bermudan-feller-violated',
    { summary: 'A Bermudan put where the variance can reach 0', source: FANG_OOSTERLEE },
    FELLER_VIOLATED,
    3.2047,
  ),
  ...MLOSP.map(([summary, trade, known], k) =>
    one(`mlosp-M${k + 1}`, { summary, source: 'Ludkovski (2020), mlOSP' }, trade, known),
  ),
]);
