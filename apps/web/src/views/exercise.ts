import type { PriceJob } from '@kolmo/jobs';
import { Desk, jobText } from '../desk.js';
import { type Examples, offerExamples } from '../form/examples.js';
import type { Variants } from '../form/form.js';
import { EXPIRY, MARKET, MODEL, payoff } from '../form/job-fields.js';
import { nested } from '../form/values.js';

const STYLE: Variants = {
  path: 'product.type',
  label: 'Exercise',
  value: 'bermudan',
  variants: {
    bermudan: {
      label: 'Bermudan, on given dates',
      fields: [{ path: 'product.exerciseTimes', label: 'Dates', hint: 'a count, or times', value: '50' }],
    },
    american: { label: 'American, at any time', fields: [] },
  },
};

const EXAMPLES: Examples = {
  'Longstaff and Schwartz’s put': {
    'market.spot': '36',
    'market.rate': '6%',
    'product.payoff': 'max(40 - S, 0)',
  },
  'Call on the best of two': {
    'market.spot': '100, 100',
    'market.rate': '5%',
    'market.dividendYield': '10%',
    'product.payoff': 'max(max(S) - 100, 0)',
    'product.expiry': '3',
    'product.exerciseTimes': '9',
  },
  'Put, Heston': {
    'model.type': 'heston',
    'market.rate': '5%',
    'product.exerciseTimes': '12',
    'method.paths': '200,000',
  },
};

export function mount(root: HTMLElement): void {
  const desk = new Desk(root, {
    title: 'Early exercise',
    purpose: 'Learn when to exercise, and bound the value from below and above.',
    action: 'Solve',
    onRun: run,
  });
  const { form } = desk;
  form.group(
    'Product',
    payoff('max(100 - S, 0)', 'on exercise; S is a list if there are several spots'),
    STYLE,
    EXPIRY,
  );
  form.group('Market', ...MARKET);
  form.group('Dynamics', MODEL);
  form.group(
    'Simulation',
    { path: 'method.paths', label: 'Paths', hint: 'lower bound', placeholder: 'measured' },
    { path: 'method.trainingPaths', label: 'Training paths', placeholder: '100,000' },
    { path: 'method.seed', label: 'Seed', value: '1' },
  );

  function job(): PriceJob {
    return nested({
      version: 1,
      ...form.values(),
      'method.type': 'regression',
      greeks: false,
    }) as unknown as PriceJob;
  }
  function run(): void {
    void desk.run('price', job());
  }

  offerExamples(form, EXAMPLES, run);
  desk.offerJob('exercise.json', 'kolmo price exercise.json', () => jobText(job()));
  run();
}
