// Writes out/api from the declarations of the built packages, with a module for each entry point.
import { join, posix } from 'node:path';
import { Application, Converter, TSConfigReader } from 'typedoc';
import { publishedPackages, ROOT } from '../../scripts/workspace.js';

const specifiers = new Map(
  publishedPackages().flatMap(({ name, folder, manifest }) =>
    Object.entries(manifest.exports).map(([subpath, file]) => [
      join(folder, file.types ?? (file.node ?? file).replace(/\.js$/, '.d.ts')),
      posix.join(name, subpath),
    ]),
  ),
);

const typedoc = await Application.bootstrap(
  {
    name: 'Kolmo',
    entryPoints: [...specifiers.keys()],
    tsconfig: join(import.meta.dirname, 'tsconfig.json'),
    readme: 'none',
    disableSources: true,
    skipErrorChecking: true,
    validation: { notExported: false },
    logLevel: 'Warn',
  },
  [new TSConfigReader()],
);
typedoc.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const module of project.children) {
    module.name = specifiers.get(project.getSymbolIdFromReflection(module).fileName);
  }
});
await typedoc.generateDocs(await typedoc.convert(), join(ROOT, 'out/api'));
if (typedoc.logger.hasErrors() || typedoc.logger.hasWarnings()) process.exit(1);
console.log(`Wrote ${specifiers.size} entry points to out/api/index.html`);
