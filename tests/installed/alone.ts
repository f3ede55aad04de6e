// A project for each package. pnpm links them from one store and hoists nothing, so an undeclared import fails.
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { publishedPackages, SCOPE } from '../../scripts/workspace.js';
import { pnpm } from '../run.js';

export const tarballOf = (name, files) =>
  files.find((file) => new RegExp(`^kolmo-${name.slice(SCOPE.length)}-\\d`).test(basename(file)));

/** The package, the Kolmo packages that it names, and those of its peers that it is developed with. */
function needsOf({ name, manifest: { dependencies = {}, peerDependencies = {}, devDependencies = {} } }) {
  const own = [name, ...Object.keys(dependencies).filter((other) => other.startsWith(SCOPE))];
  const peers = Object.entries(peerDependencies).filter(([peer]) => peer in devDependencies);
  return Object.fromEntries([...own.map((other) => [other, '*']), ...peers]);
}

export async function installAlone(root, tarballs) {
  const members = publishedPackages();
  for (const member of members) {
    const project = join(root, member.name.slice(SCOPE.length));
    await mkdir(project, { recursive: true });
    const manifest = { private: true, type: 'module', dependencies: needsOf(member) };
    await writeFile(join(project, 'package.json'), JSON.stringify(manifest));
  }
  const overrides = Object.fromEntries(
    members.map(({ name }) => [name, `file:${tarballOf(name, tarballs)}`]),
  );
  const settings = { packages: ['*'], hoist: false, autoInstallPeers: false, engineStrict: true, overrides };
  await writeFile(join(root, 'package.json'), '{}');
  await writeFile(join(root, 'pnpm-workspace.yaml'), JSON.stringify(settings));
  await pnpm(root, 'install', '--prefer-offline', '--ignore-scripts', '--no-frozen-lockfile');
}
