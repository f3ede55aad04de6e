// The publish workflow's steps, in the copy that was versioned and packed.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { publishedPackages, readManifest, ROOT } from '../../scripts/workspace.js';
import { pnpm, run } from '../run.js';
import { condaProgram } from './conda.js';

const { source } = inject('folders');

const versions = () =>
  Object.fromEntries(
    publishedPackages().map(({ name, folder }) => [
      name,
      readManifest(join(source, relative(ROOT, folder))).version,
    ]),
  );

/** It has no packages, and records the methods of its requests. */
async function emptyRegistry() {
  const methods = new Set();
  const server = createServer((request, response) => {
    methods.add(request.method);
    response.writeHead(404, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { address: `http://127.0.0.1:${server.address().port}/`, methods };
}

test('the workflow passes actionlint', async () => {
  expect((await run(source, await condaProgram('actionlint', 1))).stdout).toBe('');
});

test('every package has a version to release, and results record that of the kernel', async () => {
  const unreleased = Object.entries(versions()).filter(([, version]) => version === '0.0.0');
  expect(unreleased, 'each needs a changeset').toEqual([]);
  const built = await readFile(join(source, 'packages/kernel/dist/version.js'), 'utf8');
  expect(built).toContain(`'${versions()['@kolmo/kernel']}'`);
});

test('the READMEs that a registry shows link to the released commit', async () => {
  const repository = 'https://example.org/owner/name';
  await run(source, process.execPath, 'scripts/link-repository.js', repository, 'abc123');
  for (const { folder } of publishedPackages()) {
    const readme = await readFile(join(source, relative(ROOT, folder), 'README.md'), 'utf8');
    for (const [, link] of readme.matchAll(/\]\(([^)#]+)/g)) {
      const [, path = '.'] = link.split(`${repository}/blob/abc123/`);
      expect([link.startsWith('https://'), existsSync(join(source, path))], link).toEqual([true, true]);
    }
  }
  expect(readManifest(join(source, 'apps/cli')).repository).toMatchObject({ directory: 'apps/cli' });
});

test('a dry run would publish those packages alone, and sends nothing', async () => {
  const { address, methods } = await emptyRegistry();
  // Packing has just run the scripts.
  const flags = ['--dry-run', '--ignore-scripts', `--registry=${address}`];
  const { stdout } = await pnpm(source, 'run', 'release:publish', ...flags);
  const expected = Object.entries(versions()).map(([name, version]) => `+ ${name}@${version}`);
  expect(new Set(stdout.match(/^\+ .*/gm))).toEqual(new Set(expected));
  expect([...methods]).toEqual(['GET']);
});

test('a patch to one package leaves the versions of the others', async () => {
  const before = versions();
  await writeFile(join(source, '.changeset/patch.md'), "---\n'@kolmo/io': patch\n---\n\nA fix.\n");
  await pnpm(source, 'run', 'release:version');
  const patched = before['@kolmo/io'].replace(/\d+$/, (patch) => Number(patch) + 1);
  expect(versions()).toEqual({ ...before, '@kolmo/io': patched });
});
