import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export type Versions = Record<string, string>;

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly dependencies?: Versions;
}

/** Every package keeps its main file one folder below its manifest. */
function collect(file: string, found: Versions): Versions {
  const require = createRequire(file);
  const { name, version, dependencies = {} } = require(join(dirname(file), '../package.json')) as Manifest;
  found[name] = version;
  for (const each of Object.keys(dependencies))
    if (each.startsWith('@kolmo/') && !found[each]) collect(require.resolve(each), found);
  return found;
}

let versions: Versions | undefined;

/** Of this package and every Kolmo package under it, since each is released on its own and any may change a result. */
export const installedVersions = (): Versions => (versions ??= collect(fileURLToPath(import.meta.url), {}));
