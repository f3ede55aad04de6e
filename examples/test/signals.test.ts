import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateNews } from '../src/generate-news.js';
import { studyStockNet } from '../src/stocknet.js';

test.each(Object.entries(generateNews()))('signals/%s.csv is what the generator writes', (name, text) => {
  expect(readFileSync(new URL(`../signals/${name}.csv`, import.meta.url), 'utf8').split(/\r?\n/)).toEqual(
    text.split(/\r?\n/),
  );
});

const folder = process.env.KOLMO_TEXT_DATA;

test.skipIf(!folder)(
  'the StockNet study accounts for every tweet, and tests after its training',
  { timeout: 120_000 },
  async () => {
    for (const { texts, dates, folds } of await studyStockNet(join(folder, 'stocknet'))) {
      expect(texts.used + texts.repeats + texts.unmatched).toBe(6870);
      expect(dates[0]).toBe('2014-06-25');
      for (const fold of folds) expect(fold.training[1] < fold.test[0]).toBe(true);
    }
  },
);
