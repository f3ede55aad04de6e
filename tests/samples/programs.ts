// Samples in TypeScript and JavaScript, as files that Node can run.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../scripts/workspace.js';
import { run } from '../run.js';
import { isProgram } from './page.js';

const compilerOptions = {
  strict: true,
  target: 'es2023',
  module: 'nodenext',
  verbatimModuleSyntax: true,
  skipLibCheck: true,
  types: ['node'],
  typeRoots: [join(ROOT, 'node_modules/@types')],
};

export const programOf = ({ line }) => `line-${line}.mjs`;

/** Writes each page's programs into its own `folder`, below `root`. Gives the compiler's complaints. */
export async function compilePrograms(root, pages) {
  const files = [];
  for (const { folder, samples } of pages) {
    for (const { language, line, code } of samples.filter(isProgram)) {
      const file = join(folder, `line-${line}.m${language}`);
      await writeFile(file, code);
      if (language === 'ts') files.push(file);
    }
  }
  if (files.length === 0) return '';
  await writeFile(join(root, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  return run(root, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc')).then(
    () => '',
    ({ message }) => message,
  );
}
