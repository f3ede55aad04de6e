// A registry shows a README apart from the repository, so a release makes its links absolute. They point at the
// released commit, whose manual describes that version.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { publishedPackages, ROOT } from './workspace.js';

const RELATIVE_LINK = /(?<=\]\()(?![a-z]+:|#)[^)\s]+(?=\))/g;

const [repository, commit] = process.argv.slice(2);
if (!commit) throw new Error('Usage: node scripts/link-repository.js REPOSITORY_URL COMMIT');

for (const { folder, manifest } of publishedPackages()) {
  const directory = relative(ROOT, folder).replaceAll(sep, '/');
  const absolute = (/** @type {string} */ link) =>
    `${repository}/blob/${commit}/${posix.join(directory, link)}`;
  const readme = join(folder, 'README.md');
  writeFileSync(readme, readFileSync(readme, 'utf8').replace(RELATIVE_LINK, absolute));
  const linked = { ...manifest, repository: { type: 'git', url: `git+${repository}.git`, directory } };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(linked, undefined, 2)}\n`);
}
