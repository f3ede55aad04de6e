import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { run } from '../run.js';

/** The path of a program from conda-forge, installed once in the user's cache. */
export async function condaProgram(name, version, program = name) {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), `kolmo-${name}-${version}`);
  const path = join(prefix, 'bin', program);
  const args = ['--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', `${name}=${version}`];
  if (!existsSync(path)) await run(homedir(), 'micromamba', 'create', ...args);
  return path;
}

export const nodeOfVersion = async (major) =>
  process.versions.node.startsWith(`${major}.`) ? process.execPath : condaProgram('nodejs', major, 'node');
