import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export type Versions = Record<string, string>;

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly dependencies?: Versions;
}

/** Every package keeps its code somewhere in `dist`, which is beside its manifest. */
function collect(file: string, found: Versions): Versions {
  const require = createRequire(file);
  const folder = file.slice(0, file.lastIndexOf(`${sep}dist${sep}`));
  const { name, version, dependencies = {} } = require(join(folder, 'package.json')) as Manifest;
  found[name] = version;
  for (const each of Object.keys(dependencies))
    if (each.startsWith('@kolmo/') && !found[each]) collect(require.resolve(each), found);
  return found;
}

let versions: Versions | undefined;

/** Of this package and every Kolmo package under it, since each is released on its own and any may change a result. */
export const installedVersions = (): Versions => (versions ??= collect(fileURLToPath(import.meta.url), {}));
