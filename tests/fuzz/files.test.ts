import { describe, expect, test } from 'vitest';
import { SAVED } from './model-users.js';
import { checkFinite } from './mutations.js';
import { READERS } from './readers.js';
import { rowsOf, SPELLINGS } from './spellings.js';

const fileOf = (contents) => ({ name: 'table', contents: Buffer.from(contents) });

describe.each(Object.entries(READERS))('the reader of %s', { timeout: 60_000 }, (_, { sample, read }) => {
  let clean;
  test.each(Object.entries(SPELLINGS))('gives the same from %s', async (_name, save) => {
    clean ??= await read(fileOf(sample));
    expect(clean).toBeDefined();
    expect(await read(fileOf(save(rowsOf(sample))))).toEqual(clean);
  });
});

test.each(SAVED)(
  '$name, as saved earlier, opens and answers',
  { timeout: 60_000 },
  async ({ bytes, use }) => {
    const answer = await use(bytes);
    expect(() => checkFinite(answer)).not.toThrow();
  },
);
