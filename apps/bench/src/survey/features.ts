// What the survey times. No input here is an example or another benchmark's problem, so none has been tuned for.
import {
  americanWithDividends,
  autocallable,
  bermudanBasket,
  bermudanSwaption,
  option,
} from './inputs/prices.js';
import { BATES, GAMMA, HESTON, LOGNORMAL, ROUGH } from './inputs/prices.js';
import { bsde, galerkin, hedge, inventory, kolmogorov, storage } from './inputs/problems.js';
import { chain } from './inputs/quotes.js';
import {
  counterparty,
  backtest,
  book,
  type Input,
  learn,
  portfolio,
  prediction,
  price,
  solve,
  trainOnJob,
} from './inputs/requests.js';
import { onChain, onSamples, onSwaptions, onTable, onTexts } from './inputs/requests.js';
import type { Size } from './routes.js';

interface Feature extends Readonly<Record<Size, Input>> {
  /** The path of the number in the result that all interfaces must agree on. */
  readonly answer: string;
  /** Relative, and by default 1e-5. Devices round differently, and training or a search magnifies that. */
  readonly tolerance?: number;
  /** It runs the same code whatever device is named. */
  readonly hasNoDevice?: boolean;
}

const training = (learner: string, small: number, large: number): Feature => ({
  answer: 'validation.rmse',
  tolerance: 0.05,
  small: onSamples('surrogate train', small, 4, { target: 'y', learner }),
  large: onSamples('surrogate train', large, 7, { target: 'y', learner }),
});

const MIXED = ['european', 'european', 'european', 'digital', 'american', 'down-and-out'];
const PUT = { type: 'european', right: 'put', strike: 4200, expiry: 0.75 };
const simulated = (paths: number, steps: number): object => ({ type: 'monte-carlo', paths, steps });
const BARRIER = { type: 'barrier', barrierType: 'down-and-out', barrier: 45 };
const FEW_PATHS = { paths: 20_000, trainingPaths: 5000, upperBound: false };
const BOX = { spot: [50, 80], expiry: [0.3, 2] };

export const GROUPS: Readonly<Record<string, Readonly<Record<string, Feature>>>> = {
  pricing: {
    'closed-form': {
      answer: 'greeks.delta',
      small: price('Barrier put', option(LOGNORMAL, BARRIER)),
      large: price(
        'Geometric Asian, 1,000 fixings',
        option(LOGNORMAL, { type: 'asian', average: 'geometric', fixings: 1000 }),
      ),
    },
    fourier: {
      answer: 'greeks.delta',
      small: price('Bates put', option(BATES, {})),
      large: price('Variance gamma, one week', option(GAMMA, { expiry: '1W' })),
    },
    grid: {
      answer: 'greeks.delta',
      hasNoDevice: true,
      small: price('American, 4 dividends', americanWithDividends(1)),
      large: price('American, 20 dividends', americanWithDividends(5)),
    },
    simulation: {
      answer: 'greeks.delta',
      small: price('Bates Asian, 10,000 paths', option(BATES, { type: 'asian' }, simulated(10_000, 24))),
      large: price(
        'Heston barrier, 40,000 paths',
        option(HESTON, { ...BARRIER, monitoring: 70 }, simulated(40_000, 70)),
      ),
    },
    'simulation-basket': {
      answer: 'greeks.delta',
      small: price('Autocallable on 2, 10,000 paths', autocallable(2, 10_000)),
      large: price('Autocallable on 7, 50,000 paths', autocallable(7, 50_000)),
    },
    'simulation-rough': {
      answer: 'greeks.delta',
      small: price('4,000 paths of 30 steps', option(ROUGH, {}, simulated(4000, 30))),
      large: price('20,000 paths of 150 steps', option(ROUGH, {}, simulated(20_000, 150))),
    },
    trades: {
      answer: 'presentValue',
      small: book(60, LOGNORMAL, MIXED),
      large: book(10_000, LOGNORMAL, MIXED),
    },
  },
  risk: {
    risk: {
      answer: 'expectedShortfall',
      tolerance: 1e-3,
      small: portfolio(10, 2000, ['european', 'digital']),
      large: portfolio(120, 50_000, MIXED),
    },
    exposure: {
      answer: 'cva.value',
      tolerance: 1e-3,
      small: counterparty(10, 1000, ['european', 'digital']),
      large: counterparty(60, 10_000, MIXED),
    },
  },
  quotes: {
    'implied-vol': {
      answer: 'quotes.volatility',
      small: onChain('implied-vol', 5, 15),
      large: onChain('implied-vol', 40, 400),
    },
    calibrate: {
      answer: 'rmseVol',
      tolerance: 1e-4,
      small: onChain('calibrate', 5, 15, { model: 'heston' }),
      large: onChain('calibrate', 16, 80, { model: 'bates' }),
    },
    'calibrate-swaptions': {
      answer: 'rmseVol',
      tolerance: 1e-4,
      small: onSwaptions('Hull-White, 16 quotes', 'hull-white', [1, 3, 5, 10], 1),
      large: onSwaptions('G2++, 5 days of 64', 'g2', [1, 2, 3, 5, 7, 10, 15, 25], 5),
    },
    surface: {
      answer: 'rmseVol',
      tolerance: 1e-3,
      small: onChain('surface', 5, 15),
      large: onChain('surface', 16, 80),
    },
  },
  learning: {
    learn: {
      answer: 'today.price',
      tolerance: 0.02,
      small: learn('European put, to 20', PUT, 20),
      large: learn('Asian put, to 3', { ...PUT, type: 'asian', fixings: 9 }, 3),
    },
    'train-gp': training('gaussian-process', 150, 1200),
    'train-boosting': { ...training('boosting', 500, 20_000), hasNoDevice: true },
    'train-network': training('network', 300, 2000),
    'train-auto': {
      answer: 'validation.rmse',
      tolerance: 0.05,
      small: trainOnJob('Black-Scholes, 2 inputs', { ...option(LOGNORMAL, {}), domain: BOX }),
      large: trainOnJob('Bates, 3 inputs', {
        ...option(BATES, {}),
        domain: { ...BOX, v0: [0.03, 0.12] },
      }),
    },
    predict: { answer: 'values', hasNoDevice: true, small: prediction(50), large: prediction(150_000) },
  },
  decisions: {
    'early-exercise': {
      answer: 'price',
      tolerance: 1e-3,
      small: price('Put on 2, 6 dates, no upper bound', bermudanBasket(2, 6, FEW_PATHS)),
      large: price('Put on 3, 9 dates', bermudanBasket(3, 9)),
    },
    'bermudan-swaption': {
      answer: 'price',
      tolerance: 1e-3,
      small: price('3 years', bermudanSwaption(3)),
      large: price('9 years', bermudanSwaption(9)),
    },
    switching: {
      answer: 'value',
      tolerance: 1e-3,
      small: solve('Store of 4, 12 dates, no upper bound', storage(12, 4, FEW_PATHS)),
      large: solve('Store of 8, 26 dates', storage(26, 8)),
    },
  },
  equations: {
    bsde: { answer: 'value', small: solve('1 dimension', bsde(1)), large: solve('3 dimensions', bsde(3)) },
    'bsde-picard': {
      answer: 'value',
      small: solve('8 dimensions', bsde(8)),
      large: solve('60 dimensions', bsde(60)),
    },
    kolmogorov: {
      answer: 'value',
      tolerance: 5e-3,
      small: solve('2 dimensions, to 1%', kolmogorov(2, 0.01)),
      large: solve('25 dimensions, to 0.3%', kolmogorov(25, 0.003)),
    },
    galerkin: {
      answer: 'value',
      tolerance: 0.01,
      small: solve('1 dimension, to 2%', galerkin(1, 0.02)),
      large: solve('4 dimensions, to 0.5%', galerkin(4, 0.005)),
    },
  },
  policies: {
    hedge: {
      answer: 'value',
      tolerance: 0.01,
      small: solve('6 dates, 100 iterations', hedge(6, 100)),
      large: solve('30 dates, 600 iterations', hedge(30, 600)),
    },
    'hedge-ratios': {
      answer: 'ratios.regression.meanSquaredError',
      small: onTable('hedge-ratios', '20 days of 60 quotes', () => chain(3, 10, 20)),
      large: onTable('hedge-ratios', '120 days of 240 quotes', () => chain(6, 20, 120)),
    },
    control: {
      answer: 'value',
      tolerance: 0.01,
      small: solve('1 state, 6 steps', inventory(1, 6, 100)),
      large: solve('6 states, 20 steps', inventory(6, 20, 400)),
    },
  },
  signals: {
    'text-score': {
      answer: 'meanSentiment',
      hasNoDevice: true,
      small: onTexts('text score', 50),
      large: onTexts('text score', 40_000),
    },
    'text-train': {
      answer: 'accuracy',
      hasNoDevice: true,
      small: onTexts('text train', 200),
      large: onTexts('text train', 4000),
    },
    dependence: {
      answer: 'features.value',
      small: onSamples('dependence', 200, 4, { y: 'y' }),
      large: onSamples('dependence', 2000, 8, { y: 'y' }),
    },
    'dependence-mic': {
      answer: 'value',
      small: onSamples('dependence', 100, 4, { x: 'x2', y: 'y', measure: 'mic' }),
      large: onSamples('dependence', 1000, 4, { x: 'x2', y: 'y', measure: 'mic' }),
    },
    backtest: { answer: 'sharpe', hasNoDevice: true, small: backtest(3, 250), large: backtest(50, 1500) },
  },
};

export const FEATURES = Object.fromEntries(Object.values(GROUPS).flatMap((group) => Object.entries(group)));
