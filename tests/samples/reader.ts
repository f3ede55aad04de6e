// What a reader of the manual has at hand: the packages, the command and the example files.
import { existsSync, readdirSync } from 'node:fs';
import { cp, mkdir, mkdtemp, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { publishedPackages, ROOT } from '../../scripts/workspace.js';
import { run } from '../run.js';

const EXAMPLES = join(ROOT, 'examples');
const CALLS_KOLMO = /^(?:npx kolmo|kolmo|npm start)\b/m;
/** Lines about the checkout or an install, which other checks cover. */
const SETS_UP = /^(?:p?npm (?!start)|git |cd ).*/gm;

const KOLMO = `node "${join(ROOT, 'apps/cli/bin/kolmo.js')}"`;

const commandsWith = (kolmo) => `
kolmo() { ${kolmo} "$@"; }
npx() { "$@"; }
npm() { node "${join(EXAMPLES, 'dist/start.js')}" "\${@:3}"; }`;

/** A project with every package, and the optional peers that the workspace has. */
export async function linkedProject() {
  const root = await mkdtemp(join(tmpdir(), 'kolmo-samples-'));
  for (const { name, folder, manifest } of publishedPackages()) {
    const peers = Object.keys(manifest.peerDependencies ?? {});
    const links = [[name, folder], ...peers.map((peer) => [peer, join(folder, 'node_modules', peer)])];
    for (const [specifier, target] of links) {
      const link = join(root, 'node_modules', specifier);
      await mkdir(dirname(link), { recursive: true });
      if (existsSync(target) && !existsSync(link)) await symlink(target, link, 'junction');
    }
  }
  return root;
}

/** The example files stand under `examples/`, and those at its top also stand for the reader's own. */
export async function copyExamples(folder) {
  for (const entry of readdirSync(EXAMPLES, { withFileTypes: true })) {
    if (/^(\.|node_modules|dist|src|test|package|tsconfig|README)/.test(entry.name)) continue;
    await cp(join(EXAMPLES, entry.name), join(folder, 'examples', entry.name), { recursive: true });
    if (entry.isFile()) await cp(join(EXAMPLES, entry.name), join(folder, entry.name));
  }
}

export const callsKolmo = ({ language, code }) => language === 'sh' && CALLS_KOLMO.test(code);

export const runCommands = (folder, { code }, kolmo = KOLMO) =>
  run(folder, 'bash', '-euo', 'pipefail', '-c', `${commandsWith(kolmo)}\n${code.replace(SETS_UP, '')}`);
