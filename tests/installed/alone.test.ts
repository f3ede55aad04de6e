import { writeFile } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { publishedPackages, ROOT, SCOPE } from '../../scripts/workspace.js';
import { run } from '../run.js';
import { isProgram, readPage } from '../samples/page.js';
import { compilePrograms, programOf } from '../samples/programs.js';
import { callsKolmo, copyExamples, runCommands } from '../samples/reader.js';
import { nodeOfVersion } from './conda.js';
import { onServer, startServer } from './server.js';

const { alone } = inject('folders');
const nodes = [];
for (const major of [20, 24]) nodes.push({ major, node: await nodeOfVersion(major) });

const server = await startServer();
afterAll(() => server.stop());

const projects = publishedPackages().map(({ name, folder, manifest }) => ({
  samples: readPage(relative(ROOT, join(folder, 'README.md'))).samples.map((one) =>
    onServer(one, server.url),
  ),
  name,
  folder: join(alone, name.slice(SCOPE.length)),
  entryPoints: Object.keys(manifest.exports).map((subpath) => posix.join(name, subpath)),
}));
for (const { folder, entryPoints } of projects) {
  await copyExamples(folder);
  await writeFile(join(folder, 'entries.js'), entryPoints.map((entry) => `import '${entry}';`).join('\n'));
}
const complaints = await compilePrograms(alone, projects);

test('the READMEs have no type errors', () => expect(complaints).toBe(''));

test('a package cannot reach one that it does not declare', async () => {
  const program = `const { createRequire } = require('node:module');
    const within = createRequire(require.resolve('@kolmo/math'));
    within.resolve('@kolmo/kernel');
    within.resolve('zod');`;
  const attempt = run(join(alone, 'math'), process.execPath, '--input-type=commonjs', '--eval', program);
  await expect(attempt).rejects.toThrow("Cannot find module 'zod'");
});

describe.concurrent.each(projects)('$name alone', ({ folder, samples }) => {
  const examples = samples.filter((sample) => !sample.needs && (isProgram(sample) || callsKolmo(sample)));

  test.sequential.each(nodes)('loads and runs its README on Node $major', async ({ major, node }) => {
    expect((await run(folder, node, '--version')).stdout).toMatch(`v${major}.`);
    expect(examples).not.toEqual([]);
    for (const sample of examples) {
      if (isProgram(sample)) await run(folder, node, '--import', './entries.js', programOf(sample));
      else await runCommands(folder, sample, `"${node}" node_modules/@kolmo/cli/bin/kolmo.js`);
    }
  });
});
