import type { Validation } from '@kolmo/surrogates';
import type { TrainResult } from '../train/train.js';
import { count, percent, sentence, significant } from './format.js';
import { type Facts, notesSection, type Section, warningSection } from './section.js';

type Fact = Facts['facts'][number];

const isShort = (value: unknown): boolean => ['number', 'string'].includes(typeof value);
const shown = (value: unknown): string => (typeof value === 'number' ? significant(value, 4) : String(value));
const inWords = (key: string): string =>
  sentence(key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`))
    .slice(0, -1)
    .replace('rmse', 'RMSE');

function errorFacts({ rmse, mae, mape, r2, quantiles, maxError, worst, labelNoise }: Validation): Fact[] {
  const place = Object.entries(worst.point).map(([name, value]) => `${name} ${significant(value)}`);
  const facts: (Fact | false)[] = [
    ['RMSE', significant(rmse, 3)],
    ['Mean absolute error', significant(mae, 3)],
    mape !== undefined && ['Mean percentage error', percent(mape), 'where the target is not 0'],
    ['99th percentile', significant(quantiles.p99, 3)],
    ['Largest error', significant(maxError, 3), place.length <= 6 ? `at ${place.join(', ')}` : undefined],
    r2 !== undefined && ['R²', significant(r2, 6)],
    labelNoise !== undefined && [
      'Label noise',
      significant(labelNoise.rms, 3),
      `without it the RMSE is about ${significant(labelNoise.surrogateRmse, 3)}`,
    ],
  ];
  return facts.filter((fact) => fact !== false);
}

export function describeTraining(result: TrainResult): Section[] {
  const { learner, target, domain, split, validation, diagnostics, seed } = result;
  const chosen = Object.entries(diagnostics.chosen ?? {}).filter(([, value]) => isShort(value));
  const rule =
    split.dates === undefined ? `drawn with seed ${seed}` : `the latest by ${split.dates || 'date'}`;
  const ranges = Object.entries(domain).map(([name, range]): Fact => [
    name,
    range.map((end) => significant(end)).join(' to '),
    diagnostics.importance && `${percent(diagnostics.importance[name], 2)} of the gain`,
  ]);
  return [
    ...notesSection(result.notes),
    {
      title: `Surrogate for ${target}`,
      facts: [
        ['Learner', learner],
        ['Training rows', count(split.training)],
        ['Held-out rows', count(split.heldOut), validation && rule],
        ...chosen.map(([key, value]): Fact => [inWords(key), shown(value)]),
      ],
    },
    { title: 'Inputs', facts: ranges },
    ...(validation ? [{ title: 'Error on the held-out rows', facts: errorFacts(validation) }] : []),
    ...warningSection(result.warnings),
  ];
}
