// Makes the root package, which is what an install from git gets. It holds every published package unchanged,
// so worker files, conditional imports and types behave as they do from the registry.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { publishedPackages, ROOT, SCOPE } from './workspace.js';

const DIST = join(ROOT, 'dist');
const BUNDLE = 'scripts/bundle.js';
const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

/** @type {(path: string, text: string) => void} */
function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** @param {import('./workspace.js').Package} member */
function build({ name, folder, manifest }) {
  rmSync(join(folder, 'dist'), { recursive: true, force: true });
  // npm installs no package's own devDependencies, which hold types that checking would need.
  execFileSync(process.execPath, [TSC, '--noCheck'], { cwd: folder, stdio: 'inherit' });
  if (manifest.scripts.build.endsWith(BUNDLE))
    execFileSync(process.execPath, [join(ROOT, BUNDLE), folder], { stdio: 'inherit' });
  // Nor does it link a pnpm workspace.
  const link = join(ROOT, 'node_modules', name);
  mkdirSync(dirname(link), { recursive: true });
  if (!existsSync(link)) symlinkSync(folder, link, 'junction');
}

/** @param {import('./workspace.js').Package} member */
function include({ name, folder, manifest }) {
  for (const entry of ['package.json', ...manifest.files]) {
    cpSync(join(folder, entry), join(DIST, 'node_modules', name, entry), { recursive: true });
  }
  // "kolmo/market/chain" stands for "@kolmo/market/chain".
  for (const specifier of Object.keys(manifest.exports).map((subpath) => posix.join(name, subpath))) {
    for (const extension of ['.js', '.d.ts']) {
      write(join(DIST, specifier.slice(SCOPE.length) + extension), `export * from '${specifier}';\n`);
    }
  }
}

// Of a git dependency npm runs only `prepare`, and pnpm `prepack`. pnpm's `prepare` is the workspace's own install.
const underPnpm = basename(process.env.npm_execpath ?? '').includes('pnpm');
if (process.env.npm_lifecycle_event === (underPnpm ? 'prepack' : 'prepare')) {
  // npm lets `--global` reach the install that it runs in its clone, which then gets no dependencies.
  if (process.env.npm_config_global === 'true' && !existsSync(join(ROOT, 'node_modules'))) {
    console.error(
      'npm cannot build a global install from git. Use: npm pack GIT_URL && npm install -g ./kolmo-*.tgz',
    );
    process.exit(1);
  }
  rmSync(DIST, { recursive: true, force: true });
  publishedPackages().forEach(build);
  await import('./write-schemas.js');
  publishedPackages().forEach(include);
  cpSync(join(ROOT, 'packages/jobs/schemas'), join(DIST, 'schemas'), { recursive: true });
  write(
    join(DIST, 'bin/kolmo.js'),
    "#!/usr/bin/env node\nimport '../node_modules/@kolmo/cli/bin/kolmo.js';\n",
  );
}
