import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { describe, expect, inject, test } from 'vitest';
import { publishedPackages } from '../../scripts/workspace.js';
import { tarballOf } from './alone.js';

const { packed } = inject('folders');

/** The packages are ESM only, as in attw's profile of that name. */
const COMMONJS = ['node10', 'node16-cjs'];

describe.each(publishedPackages())('the tarball of $name', ({ name }) => {
  const bytes = new Uint8Array(readFileSync(join(packed, tarballOf(name, readdirSync(packed)))));

  test('passes publint', async () => {
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
    expect(messages).toEqual([]);
  });

  test('passes attw', async () => {
    const { types, problems } = await checkPackage(createPackageFromTarballData(bytes));
    expect(types).toEqual({ kind: 'included' });
    expect(problems.filter(({ resolutionKind }) => !COMMONJS.includes(resolutionKind))).toEqual([]);
  });
});
