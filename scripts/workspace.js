// The workspace's packages, for scripts that run before anything is built.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {Record<string, string>} Versions
 * @typedef {{ name: string, version: string, private?: boolean, files: string[], exports: Record<string, unknown>,
 *   scripts: Record<string, string>,
 *   dependencies?: Versions, optionalDependencies?: Versions, peerDependencies?: Versions }} Manifest
 * @typedef {{ name: string, folder: string, manifest: Manifest }} Package
 */

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const SCOPE = '@kolmo/';

/** A package imports only from rows above its own, or from packages to its left. */
export const LAYERS = [
  ['kernel', 'math', 'io', 'nn'],
  ['market', 'sde', 'surrogates', 'pricing'],
  ['stopping', 'volatility', 'calibration', 'bsde', 'pde', 'control', 'risk', 'signals', 'nlp'],
  ['native', 'tfjs', 'jobs', 'cluster'],
  ['cli', 'web', 'bench'],
];

/** @type {(name: string) => number} */
export const rankOf = (name) => LAYERS.flat().indexOf(name.slice(SCOPE.length));

/** @type {(folder: string) => Manifest} */
export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** @returns {Package[]} Each after those it may import. */
export function packages() {
  return ['packages', 'apps']
    .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => join(ROOT, group, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, name: readManifest(folder).name, manifest: readManifest(folder) }))
    .toSorted((a, b) => rankOf(a.name) - rankOf(b.name));
}

/** @type {() => Package[]} */
export const publishedPackages = () => packages().filter(({ manifest }) => !manifest.private);

/** @returns {[name: string, range: string][]} What the published packages need from other projects. */
export function outsideDependencies() {
  return publishedPackages()
    .flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}))
    .filter(([name]) => !name.startsWith(SCOPE));
}
