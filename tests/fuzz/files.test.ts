import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { describe, expect, test } from 'vitest';
import { SAVED } from './model-users.js';
import { checkFinite } from './mutations.js';
import { READERS } from './readers.js';
import { rowsOf, SPELLINGS } from './spellings.js';

const fileOf = (contents) => ({ name: 'table', contents: Buffer.from(contents) });

/** The readers share their parser, so a quick run gives each a quarter of the spellings. */
const isTried = (reader, spelling) => process.env.KOLMO_FUZZ_TIMES || (reader + spelling) % 4 === 0;

for (const [k, [name, { sample, read }]] of Object.entries(READERS).entries()) {
  describe(`the reader of ${name}`, { timeout: 120_000 }, () => {
    let clean;
    const spellings = Object.entries(SPELLINGS).filter((_, spelling) => isTried(k, spelling));
    test.each(spellings)('gives the same from %s', async (_, save) => {
      clean ??= await read(fileOf(sample));
      expect(clean).toBeDefined();
      expect(await read(fileOf(save(rowsOf(sample))))).toEqual(clean);
    });
  });
}

test.each(SAVED)(
  '$name, as saved earlier, opens and answers',
  { timeout: 60_000 },
  async ({ bytes, use }) => {
    const answer = await use(bytes);
    expect(() => checkFinite(answer)).not.toThrow();
  },
);

test.each([
  ['training.checkpoint', ({ diagnostics }) => (diagnostics.step = 0.5)],
  ['training.checkpoint', ({ diagnostics }) => (diagnostics.best = 'x')],
  ['training.checkpoint', ({ tensors }) => tensors.square.data.fill(-1)],
  ['risk.checkpoint', ({ details }) => details.lengths.pop()],
  ['risk.checkpoint', ({ tensors }) => delete tensors.values],
  ['heads.attention', ({ details }) => (details.shape.tokens = 1e9)],
  ['heads.attention', ({ details }) => details.tasks[0].labels.pop()],
])('%s is refused when its parts disagree (%#)', async (name, change) => {
  const { bytes, use } = SAVED.find((saved) => saved.name === `${name}.kolmo`);
  const model = decodeModel(bytes.slice());
  change(model);
  await expect(use(encodeModel(model))).rejects.toThrow('is corrupt');
});

test('a risk checkpoint that has lost a part of its pass gives the same figures', async () => {
  const { bytes, use } = SAVED.find(({ name }) => name === 'risk.checkpoint.kolmo');
  const model = decodeModel(bytes);
  model.details.lengths.find(([key]) => key.startsWith('losses'))[0] = 'lost';
  expect(await use(encodeModel(model))).toEqual(await use(bytes));
});
