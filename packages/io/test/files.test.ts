import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readFileLimited, writeFileAtomic } from '@kolmo/io/files';
import { InputError } from '@kolmo/kernel/errors';
import { afterEach, beforeEach, expect, test } from 'vitest';

let folder;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'kolmo-'));
});
afterEach(() => rm(folder, { recursive: true }));

test('a write replaces the file with just the bytes of the view, and leaves nothing else', async () => {
  const path = join(folder, 'model');
  await writeFileAtomic(path, 'a longer first version');
  await writeFileAtomic(path, Uint8Array.of(0, 1, 2, 3).subarray(1, 3));
  expect(await readFileLimited(path)).toEqual(Uint8Array.of(1, 2));
  expect(await readdir(folder)).toEqual(['model']);
});

test('a file may reach the limit but not pass it', async () => {
  const path = join(folder, 'table');
  await writeFileAtomic(path, '12345');
  expect(await readFileLimited(path, 5)).toHaveLength(5);
  await expect(readFileLimited(path, 4)).rejects.toThrow(/limit of 4 bytes/);
});

test('a wrong path is bad input', async () => {
  await expect(readFileLimited(join(folder, 'none'))).rejects.toThrow(InputError);
  await expect(readFileLimited(folder)).rejects.toThrow(/it is a folder/);
  await expect(writeFileAtomic(join(folder, 'none', 'model'), '')).rejects.toThrow(/no such file or folder/);
});
