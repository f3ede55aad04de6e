import { posix } from 'node:path';
import { publishedPackages, SCOPE } from '../../scripts/workspace.js';

/** Everything that can be imported, without its prefix: "market", "market/chain" and so on. */
export const entryPoints = publishedPackages().flatMap(({ name, manifest }) =>
  Object.keys(manifest.exports).map((subpath) => posix.join(name.slice(SCOPE.length), subpath)),
);

export const browserEntryPoints = entryPoints.filter(
  (name) => !/^(native|cluster|cli)\b|\/files$/.test(name),
);
