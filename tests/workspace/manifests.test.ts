import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../packages/kernel/src/version.js';
import { outsideDependencies, publishedPackages, readManifest, ROOT } from '../../scripts/workspace.js';

test.each(publishedPackages())('$name is fit to publish', ({ folder, manifest }) => {
  expect(manifest).toMatchObject({
    description: expect.any(String),
    license: 'MIT',
    type: 'module',
    engines: { node: '>=20' },
    // Packing builds from nothing, since neither tsc nor turbo's cache removes a file whose source is gone.
    scripts: {
      build: expect.stringMatching(/^rimraf dist && tsc/),
      prepack: expect.stringMatching(/^pnpm run build/),
    },
    files: expect.arrayContaining(['dist']),
    exports: expect.any(Object),
    publishConfig: { access: 'public' },
  });
  expect(manifest).toHaveProperty('sideEffects');
  expect(existsSync(join(folder, 'README.md')), 'README.md').toBe(true);
});

test('the root package needs what the published packages need', () => {
  const listed = Object.entries(readManifest(ROOT).dependencies ?? {});
  const spelled = (entries) => new Set(entries.map((entry) => entry.join('@')));
  expect(spelled(listed), 'run "pnpm sync"').toEqual(spelled(outsideDependencies()));
});

test("results record the kernel's version", () => {
  expect(VERSION).toBe(readManifest(join(ROOT, 'packages/kernel')).version);
});
