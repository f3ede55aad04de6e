import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { readManifest, ROOT } from '../scripts/workspace.js';

// pnpm's launchers set NODE_PATH, through which an installed package could reach the checkout's modules.
const { NODE_PATH: _, ...env } = process.env;

/** Runs a program in a folder and gives what it printed. A failure shows both streams. */
export const run = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

export const pnpm = (cwd, ...args) => run(cwd, 'npx', '-y', readManifest(ROOT).packageManager, ...args);
