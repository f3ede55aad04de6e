import { expect, test } from 'vitest';
import { campaign } from './campaign.js';

const times = Number(process.env.KOLMO_FUZZ_TIMES ?? 1);
const from = Number(process.env.KOLMO_FUZZ_FROM ?? 0);

test.each([
  ['formulas', 80],
  ['jobs', 24],
  ['edges', 4],
  ['tables', 24],
  ['pages', 60],
  ['models', 80],
])('mutated %s give an answer or an InputError', { timeout: 300_000 * times }, async (target, usual) => {
  const { answered, cancelled, refused, faults } = await campaign(target, { from, count: usual * times });
  expect(faults).toEqual([]);
  // Otherwise the mutations, or the samples, have stopped reaching the code.
  expect(Math.min(answered + cancelled, refused)).toBeGreaterThan(0);
});
