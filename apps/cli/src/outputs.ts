// Output paths are checked before any work is done, so that a typo costs neither a long run nor an input.
import { randomUUID } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { access, constants, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { InputError } from '@kolmo/kernel/errors';

const statOf = (path: string): Promise<BigIntStats | undefined> =>
  stat(path, { bigint: true }).catch(() => undefined);

/** The same for all names of one file, through links too, and for a file that is yet to be written. */
async function identity(path: string): Promise<string> {
  const found = await statOf(path);
  if (found) return `${found.dev}:${found.ino}`;
  return join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path));
}

async function whyUnwritable(path: string): Promise<string | undefined> {
  const existing = await statOf(path);
  if (existing?.isDirectory() || path.endsWith('/') || path.endsWith(sep)) return 'it is a folder';
  if (existing && !existing.isFile()) return 'it is not a regular file';
  const target = existing ? await realpath(path) : path;
  if (!(await statOf(dirname(target)))?.isDirectory()) return `there is no folder ${dirname(target)}`;
  // Only writing shows whether a folder takes files. The name is as long as that of the atomic write's own.
  const probe = `${target}.${randomUUID().slice(0, 10)}`;
  try {
    if (existing) await access(target, constants.W_OK);
    await writeFile(probe, '', { flag: 'wx' });
    await rm(probe);
    return undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENAMETOOLONG' ? 'the name is too long' : `the system refuses (${code})`;
  }
}

/** `outputs` are by flag. */
export async function checkOutputs(
  outputs: Readonly<Record<string, string | undefined>>,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const taken = new Map<string, string>();
  for (const input of inputs) if (input) taken.set(await identity(input), `the input ${input}`);
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const id = await identity(path);
    const cause = taken.has(id) ? `that would overwrite ${taken.get(id)}` : await whyUnwritable(path);
    if (cause) throw new InputError(`Cannot write ${path}: ${cause}. Give ${flag} another file.`);
    taken.set(id, `the file of ${flag}`);
  }
}

/** `chain.kolmo` in the current folder, or `chain-2.kolmo` and so on: a default never replaces a file. */
export async function unusedName(input: string, extension: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const name = `${parse(input).name}${copy > 1 ? `-${copy}` : ''}${extension}`;
    if (!(await statOf(name))) return name;
  }
}

export const modelPath = async (input: string, out: string | undefined): Promise<string> =>
  out ?? unusedName(input, '.kolmo');

/** Returns the path, chosen afresh: another run may have taken the default name since it was checked. */
export async function saveModel(
  model: { save(path: string): Promise<void> },
  input: string,
  out: string | undefined,
): Promise<string> {
  const path = await modelPath(input, out);
  await model.save(path);
  return path;
}
