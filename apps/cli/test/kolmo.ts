import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const example = (name) => pathOf(`../../../examples/${name}`);

export const folder = mkdtempSync(join(tmpdir(), 'kolmo-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs the real command in a scratch folder. */
export function kolmo(args, env = {}) {
  const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    execFile(process.execPath, [pathOf('../bin/kolmo.js'), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** The one object that a successful run prints, with nothing on stderr. */
export async function json(...args) {
  const { code, stdout, stderr } = await kolmo([...args, '--json']);
  if (code !== 0 || stderr !== '') throw new Error(`Exit code ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
