import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative } from 'node:path';
// TypeScript 7 has no parser to call from JavaScript.
import ts from '@typescript/typescript6';
import { describe, expect, test } from 'vitest';
import { packages, rankOf, SCOPE } from '../../scripts/workspace.js';

const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];

/** Every import in a package's source, dynamic, type-only and merely resolved ones included. */
function importsOf(folder) {
  const source = join(folder, 'src');
  return readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => {
      const text = readFileSync(join(source, file), 'utf8').replaceAll('import.meta.resolve(', 'import(');
      const { importedFiles } = ts.preProcessFile(text, true, true);
      return importedFiles.map(({ fileName }) => ({ file, specifier: fileName }));
    });
}

/** The strings at the leaves of a manifest's conditions. */
const targetsOf = (entry) => (typeof entry === 'string' ? [entry] : Object.values(entry).flatMap(targetsOf));

describe.each(packages())('$name', ({ name, folder, manifest }) => {
  const needed = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
  const imports = importsOf(folder);
  const used = [...imports.map(({ specifier }) => specifier), ...targetsOf(manifest.imports ?? {})]
    .filter((specifier) => !/^[.#]/.test(specifier) && !isBuiltin(specifier))
    .map(packageOf);

  test('depends only on the layers below it', () => {
    expect(rankOf(name), 'its place in LAYERS').toBeGreaterThanOrEqual(0);
    const own = [...needed, ...used].filter((other) => other.startsWith(SCOPE));
    expect(own.filter((other) => rankOf(other) < 0 || rankOf(other) >= rankOf(name))).toEqual([]);
  });

  test('declares exactly the packages that it imports', () => {
    expect(new Set(needed)).toEqual(new Set(used));
  });

  test('reaches no other package by a relative path', () => {
    const leaves = ({ file, specifier }) =>
      specifier.startsWith('.') &&
      relative(folder, join(folder, 'src', dirname(file), specifier)).startsWith('..');
    expect(imports.filter(leaves)).toEqual([]);
  });
});
