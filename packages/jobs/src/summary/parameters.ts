// Models and their parameters in words.
import type { Calibration } from '@kolmo/calibration';
import { percent, significant } from './format.js';
import type { Facts } from './section.js';

const volatilityOf = (variance: number): string => `a volatility of ${percent(Math.sqrt(variance))}`;

type Meanings = Readonly<Record<string, string | ((value: number) => string)>>;

const HESTON: Meanings = {
  v0: (value) => `variance today: ${volatilityOf(value)}`,
  kappa: 'speed of mean reversion, per year',
  theta: (value) => `long-run variance: ${volatilityOf(value)}`,
  volOfVol: 'volatility of the variance',
  rho: 'correlation of spot and variance',
};
const JUMPS: Meanings = {
  jumpIntensity: 'jumps per year',
  jumpMean: 'mean of the log of a jump',
  jumpVol: 'its standard deviation',
};

const MODELS: Readonly<Record<string, readonly [name: string, meanings: Meanings]>> = {
  heston: ['Heston', HESTON],
  bates: ['Bates', { ...HESTON, ...JUMPS }],
  merton: ['Merton', { volatility: 'volatility between jumps', ...JUMPS }],
  'variance-gamma': [
    'Variance gamma',
    { sigma: 'volatility on the gamma clock', nu: 'variance of that clock, per year', theta: 'drift on it' },
  ],
  sabr: [
    'SABR',
    {
      alpha: 'volatility today',
      beta: 'power of the forward',
      rho: 'correlation of forward and volatility',
      nu: 'volatility of the volatility',
    },
  ],
  'rough-bergomi': [
    'Rough Bergomi',
    {
      forwardVariance: (value) => `expected variance: ${volatilityOf(value)}`,
      hurst: 'roughness, where 0.5 is Brownian',
      eta: 'volatility of the variance',
      rho: HESTON.rho,
    },
  ],
  'hull-white': ['Hull-White', { a: HESTON.kappa, sigma: 'volatility of the short rate' }],
  g2: [
    'G2++',
    {
      a: 'reversion of the first factor, per year',
      sigma: 'its volatility',
      b: 'reversion of the second factor, per year',
      eta: 'its volatility',
      rho: 'correlation of the factors',
    },
  ],
};

type Fit = Pick<
  Calibration<string, { readonly type: string }>,
  'model' | 'parameters' | 'standardErrors' | 'converged' | 'evaluations' | 'runtime'
>;

export const modelName = ({ model }: Pick<Fit, 'model'>): string => MODELS[model.type][0];

/** The time that a piece of a variance curve reaches. */
function reachOf(model: Fit['model'], name: string): string {
  const piece = Number(/^variance(\d+)$/.exec(name)?.[1]);
  const time = (model as { forwardVariance?: { times?: number[] } }).forwardVariance?.times?.[piece - 1];
  return time === undefined ? '' : `, up to ${significant(time, 3)} years`;
}

export function parameterFacts({ model, parameters, standardErrors }: Fit): Facts['facts'] {
  return Object.entries(parameters).map(([name, value]) => {
    const [meaning, error] = [
      MODELS[model.type][1][name.replace(/^variance\d+$/, 'forwardVariance')],
      standardErrors[name],
    ];
    const shown = significant(value) + (error === undefined ? '' : ` ± ${significant(error, 2)}`);
    return [name, shown, typeof meaning === 'function' ? meaning(value) + reachOf(model, name) : meaning];
  });
}

export const convergenceFact = ({ converged, evaluations, runtime }: Fit): Facts['facts'][number] => [
  'Converged',
  converged ? 'yes' : 'no',
  `after ${evaluations} evaluations on ${runtime.device}`,
];
