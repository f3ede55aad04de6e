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
