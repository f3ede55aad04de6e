import type { MultiValidation, Search, Validation } from '@kolmo/surrogates';
import type { TrainResult } from '../train/result.js';
import { count, percent, sentence, significant } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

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

export const measureOf = ({ metric }: Search): string => (metric === 'rmse' ? 'RMSE' : 'Largest error');

function searchFacts(search: Search, isJob: boolean): Fact[] {
  const { targetError, error, met, labels, labelNoise, leaderboard } = search;
  const measured =
    error === undefined ? 'not measured' : `${met ? 'met' : 'not met'}: ${significant(error, 3)}`;
  const facts: (Fact | false)[] = [
    leaderboard[0].variant !== undefined && ['Variant', leaderboard[0].variant],
    targetError !== undefined && [
      `Target, ${inSentence(measureOf(search))}`,
      significant(targetError, 3),
      measured,
    ],
    isJob && ['Prices computed', count(labels), 'in the search and the validation'],
    isJob && labelNoise !== undefined && ['Noise in one price', significant(labelNoise, 3)],
  ];
  return facts.filter((fact) => fact !== false);
}

const inSentence = (words: string): string => (words === 'RMSE' ? words : words.toLowerCase());

const leaderboardGrid = ({ leaderboard }: Search): Grid =>
  grid({
    title: 'Leaderboard, on the points that made the choice',
    header: ['Learner', 'Variant', 'Trained on', 'RMSE', 'Largest error'],
    textColumns: [0, 1],
    rows: leaderboard.map(({ learner, variant = '', samples, rmse, maxError }) => [
      learner,
      variant,
      count(samples),
      significant(rmse, 3),
      significant(maxError, 3),
    ]),
  });

const outputsGrid = (title: string, { byOutput }: MultiValidation): Grid =>
  grid({
    title,
    header: ['Target', 'RMSE', 'Mean absolute error', 'Largest error', 'R²'],
    textColumns: [0],
    rows: Object.entries(byOutput).map(([name, { rmse, mae, maxError, r2 }]) => [
      name,
      ...[rmse, mae, maxError].map((error) => significant(error, 3)),
      r2 === undefined ? '' : significant(r2, 6),
    ]),
  });

function errorSection(title: string, validation: Validation | MultiValidation): Section {
  return 'byOutput' in validation ? outputsGrid(title, validation) : { title, facts: errorFacts(validation) };
}

export function describeTraining(result: TrainResult): Section[] {
  const { learner, target, outputs, product, search, domain, split, validation, diagnostics, seed } = result;
  const chosen = Object.entries(diagnostics.chosen ?? {}).filter(([, value]) => isShort(value));
  const unit = product ? 'points' : 'rows';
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
      title: `Surrogate for ${product ? describeProduct(product) : outputs ? `${count(outputs.length)} targets` : target}`,
      facts: [
        ['Learner', learner, search && `the best of ${search.leaderboard.length} tried`],
        ...(search ? searchFacts(search, product !== undefined) : []),
        [`Training ${unit}`, count(split.training)],
        [`Held-out ${unit}`, count(split.heldOut), validation && rule],
        ...chosen.map(([key, value]): Fact => [inWords(key), shown(value)]),
      ],
    },
    { title: 'Inputs', facts: ranges },
    ...(validation ? [errorSection(`Error on the held-out ${unit}`, validation)] : []),
    ...(search ? [leaderboardGrid(search)] : []),
    ...warningSection(result.warnings),
  ];
}
