// The parts of a pricing job that several views ask for.
import type { FieldSpec } from './field.js';
import type { Variants } from './form.js';

export const MARKET: readonly FieldSpec[] = [
  { path: 'market.spot', label: 'Spot', hint: 'in currency', value: '100' },
  { path: 'market.rate', label: 'Rate', hint: 'continuous, a year', value: '3%' },
  { path: 'market.dividendYield', label: 'Yield', hint: 'continuous, a year', value: '0' },
  {
    path: 'market.date',
    label: 'Valuation date',
    kind: 'date',
    hint: 'if other times are dates',
    isWide: true,
  },
];

export const EXPIRY: FieldSpec = {
  path: 'product.expiry',
  label: 'Expiry',
  hint: 'years, or a date',
  value: '1',
};

export const payoff = (value: string, hint: string): FieldSpec => ({
  path: 'product.payoff',
  label: 'Payoff',
  kind: 'formula',
  isRequired: true,
  hint,
  value,
});

const parameter = (name: string, label: string, value: string, hint = ''): FieldSpec => ({
  path: `model.${name}`,
  label,
  value,
  hint,
});
const formula = (name: string, label: string, value: string, hint = ''): FieldSpec => ({
  ...parameter(name, label, value, hint),
  kind: 'formula',
});

const VOLATILITY = parameter('volatility', 'Volatility', '20%', 'a year');

export const MODEL: Variants = {
  path: 'model.type',
  label: 'Model',
  value: 'black-scholes',
  variants: {
    'black-scholes': {
      label: 'Black-Scholes',
      fields: [
        VOLATILITY,
        { ...parameter('correlation', 'Correlation', '', 'of several spots'), placeholder: '0' },
      ],
    },
    heston: {
      label: 'Heston',
      fields: [
        parameter('v0', 'v0', '0.04', 'variance today'),
        parameter('kappa', 'kappa', '1.5', 'reversion, a year'),
        parameter('theta', 'theta', '0.04', 'long variance'),
        parameter('volOfVol', 'volOfVol', '0.5', 'of the variance'),
        parameter('rho', 'rho', '-0.7', 'correlation'),
      ],
    },
    merton: {
      label: 'Merton jumps',
      fields: [
        VOLATILITY,
        parameter('jumpIntensity', 'Jumps', '0.5', 'a year'),
        parameter('jumpMean', 'Jump mean', '-0.1', 'in the log'),
        parameter('jumpVol', 'Jump deviation', '0.2', 'in the log'),
      ],
    },
    'local-volatility': {
      label: 'Local volatility',
      fields: [formula('volatility', 'Volatility', '0.2 * sqrt(100 / S)', 'a formula in S and the time t')],
    },
    custom: {
      label: 'Your own equations',
      fields: [
        {
          ...parameter('parameters', 'Parameters', 'v0=0.04, kappa=1.5, theta=0.04, xi=0.5'),
          kind: 'named',
        },
        formula('drift.S', 'Drift of S', '(r - q) * S', 'r is the rate, q the yield and t the time'),
        formula('diffusion.S', 'Diffusion of S', 'sqrt(max(v, 0)) * S'),
        formula(
          'drift.v',
          'Drift of v',
          'kappa * (theta - max(v, 0))',
          'for one factor, empty all that is about v',
        ),
        formula('diffusion.v', 'Diffusion of v', 'xi * sqrt(max(v, 0))'),
        parameter('state.S', 'S today', 'spot'),
        parameter('state.v', 'v today', 'v0'),
        parameter('correlation', 'Correlation', '-0.7', 'of S and v'),
      ],
    },
  },
};
