// Made-up tables to learn from, and texts.
import { businessDays, csvOf, type Draws, draws, listOf } from './draws.js';

/** `y` bends with the first four of the columns `x0`, `x1`, ..., which lie within `reach` of 0, and is noisy. */
export function samples(rows: number, columns: number, reach = 1): string {
  const { between, noise } = draws();
  return csvOf(
    listOf(rows, () => {
      const x = listOf(columns, () => between(-reach, reach));
      const y = 3 + Math.log1p(Math.exp(3 * x[0] + x[1])) + x[1] * x[2] + Math.cos(2 * x[3]) + 0.1 * noise();
      return { ...Object.fromEntries(x.map((value, k) => [`x${k}`, value])), y: y.toFixed(5) };
    }),
  );
}

const PHRASES = {
  positive: ['wins a record contract', 'lifts its dividend', 'reports surging margins', 'returns to profit'],
  neutral: [
    'names a date for its results',
    'moves its head office',
    'files its annual report',
    'holds a call',
  ],
  negative: ['warns of falling demand', 'is fined by regulators', 'posts a wider loss', 'recalls a product'],
};
const LABELS = Object.keys(PHRASES) as (keyof typeof PHRASES)[];
const SYLLABLES = [
  'ka',
  'lor',
  'ven',
  'ti',
  'mun',
  'sa',
  'dre',
  'po',
  'gil',
  'nor',
  'bu',
  'zen',
  'fa',
  'rim',
];

/** Its made-up names give a long tail of rare words, as real texts have. */
function headline({ between, pick }: Draws, label: keyof typeof PHRASES): string {
  const name = (): string => listOf(3, () => pick(SYLLABLES)).join('');
  return `${name()} ${pick(PHRASES[label])} as ${name()} takes ${between(1, 60).toFixed(1)}% of the ${name()} market`;
}

/** About a tenth of the labels are wrong. */
export function labelledTexts(count: number): string {
  const random = draws();
  return csvOf(
    listOf(count, () => {
      const label = random.pick(LABELS);
      return {
        text: headline(random, label),
        label: random.between(0, 1) < 0.15 ? random.pick(LABELS) : label,
      };
    }),
  );
}

/** Daily prices, and a headline for each asset on about every third day, which moves its next return. */
export function news(assets: number, sessions: number): Record<string, string> {
  const random = draws();
  const levels = listOf(assets, () => random.between(20, 200));
  const headlines: Record<string, string>[] = [];
  const prices = businessDays(sessions).flatMap((date) =>
    levels.map((price, k) => {
      const [ticker, tone] = [`A${k}`, Math.floor(random.between(0, 9))];
      const label = LABELS[tone];
      if (label)
        headlines.push({ time: `${date}T09:${10 + tone}:00Z`, ticker, headline: headline(random, label) });
      levels[k] *= 1 + 0.012 * random.noise() + (label ? 0.003 * (1 - tone) : 0);
      return { date, ticker, close: price.toFixed(3) };
    }),
  );
  return { 'headlines.csv': csvOf(headlines), 'prices.csv': csvOf(prices) };
}
