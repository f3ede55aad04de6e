// An install from git reads only the root package.json, so that lists what every published package needs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outsideDependencies, readManifest, ROOT } from './workspace.js';

const dependencies = Object.fromEntries(outsideDependencies().toSorted(([a], [b]) => a.localeCompare(b)));
const manifest = { ...readManifest(ROOT), dependencies };
writeFileSync(join(ROOT, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
