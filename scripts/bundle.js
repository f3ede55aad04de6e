// Joins a built package's modules into a few files for Node, which takes longer to open hundreds of files than to run
// them. Bundlers still get the separate modules, which they can leave out one by one.
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { build } from 'rolldown';
import { readManifest } from './workspace.js';

/** Threads load it by its address, beside the file that starts them. */
const WORKER = 'node-worker.js';

const folder = process.argv[2] ?? process.cwd();
const dist = join(folder, 'dist');
const targets = /** @type {{ node?: string, default: string }[]} */ (
  Object.values(readManifest(folder).exports)
);
const workers = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((path) =>
  path.endsWith(WORKER),
);
const entries = [
  ...targets.flatMap((target) =>
    target.node ? [[parse(target.node).name, join(folder, target.default)]] : [],
  ),
  ...workers.map((path) => [parse(WORKER).name, join(dist, path)]),
];

await build({
  input: Object.fromEntries(entries),
  cwd: folder,
  platform: 'node',
  external: /^[@a-z](?!:[\\/])/,
  output: { dir: join(dist, 'node'), chunkFileNames: '[name]-[hash].js' },
});
