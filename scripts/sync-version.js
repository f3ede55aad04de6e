// Results record the kernel's version, and code that runs in a browser cannot read package.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest, ROOT } from './workspace.js';

const kernel = join(ROOT, 'packages/kernel');
const file = join(kernel, 'src/version.ts');
writeFileSync(
  file,
  readFileSync(file, 'utf8').replace(/'\d+\.\d+\.\d+.*'/, `'${readManifest(kernel).version}'`),
);
