// Installs the working tree into new projects outside it: from packed tarballs, together and alone, and from a git URL.
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { publishedPackages, ROOT } from '../../scripts/workspace.js';
import { pnpm, run } from '../run.js';
import { installAlone } from './alone.js';

/** A repository whose one commit is the working tree, so that uncommitted work is tested too. */
async function snapshot(folder) {
  const { stdout } = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  const files = stdout.split('\0').filter((file) => file && existsSync(join(ROOT, file)));
  for (const file of files) await cp(join(ROOT, file), join(folder, file));
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '--all', '--force');
  await run(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Test',
  );
}

/** With the versions that the next release would have. */
async function pack(source, destination) {
  await pnpm(source, 'install', '--frozen-lockfile', '--prefer-offline');
  await pnpm(source, 'run', 'release:version');
  // What an earlier build would have left of a source file that is gone.
  await mkdir(join(source, 'packages/kernel/dist'));
  await writeFile(join(source, 'packages/kernel/dist/stale.js'), '');
  const filters = publishedPackages().map(({ name }) => `--filter=${name}`);
  await pnpm(source, ...filters, 'pack', '--pack-destination', destination);
  return (await readdir(destination)).map((file) => join(destination, file));
}

async function install(project, specifiers) {
  await mkdir(project);
  await writeFile(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await run(
    project,
    'npm',
    'install',
    '--engine-strict',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    ...specifiers,
  );
}

export default async function setup({ provide }) {
  const folder = await mkdtemp(join(tmpdir(), 'kolmo-installed-'));
  const names = ['source', 'packed', 'from-tarballs', 'alone', 'from-git'];
  const [source, packed, tarballs, alone, git] = names.map((name) => join(folder, name));
  await snapshot(source);
  await Promise.all([
    pack(source, packed).then((files) => Promise.all([install(tarballs, files), installAlone(alone, files)])),
    install(git, [`git+${pathToFileURL(source)}`]),
  ]);
  provide('installs', [
    { from: 'tarballs', project: tarballs, prefix: '@kolmo/' },
    { from: 'git', project: git, prefix: 'kolmo/' },
  ]);
  provide('folders', { source, packed, alone });
  return () => rm(folder, { recursive: true });
}
