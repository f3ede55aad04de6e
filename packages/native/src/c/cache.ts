// Compiled kernels are loaded as code, so they are kept where only their user can write.
import { createHash, randomUUID } from 'node:crypto';
import { accessSync, constants, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError } from '@kolmo/kernel/errors';
import { loadLibrary, type Library } from '../koffi.js';
import type { Compiler } from './compiler.js';

const UNUSED_MILLISECONDS = 30 * 24 * 3600 * 1000;
const OWN_FILE = /^[0-9a-f]{64}\.so(\.[0-9a-f-]{36})?$/;

export const defaultCacheDirectory = (): string =>
  process.env.KOLMO_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kolmo');

/** Creates the cache if need be, and refuses one that others could write to. Returns its real path. */
export function openCache(parent: string): string {
  const refuse = (problem: string): never => {
    const advice = 'Set KOLMO_CACHE to a folder of your own, or use the device "wasm".';
    throw new InputError(`The native device cannot keep its code under ${parent}: ${problem}. ${advice}`, {
      field: 'device',
    });
  };
  let directory = join(parent, 'native');
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    directory = realpathSync(directory);
    accessSync(directory, constants.W_OK);
  } catch (error) {
    refuse((error as Error).message);
  }
  const { uid, mode } = statSync(directory);
  if (uid !== process.getuid?.() || mode & 0o077) refuse(`${directory} must belong to you and have mode 700`);
  const above = statSync(join(directory, '..'));
  const othersMayRename = (above.mode & 0o1002) === 0o002 || (above.uid !== uid && above.uid !== 0);
  if (othersMayRename) refuse('other users could replace what is in it');
  return directory;
}

function removeUnused(directory: string): void {
  for (const name of readdirSync(directory).filter((file) => OWN_FILE.test(file))) {
    const used = statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs;
    if (used && Date.now() - used > UNUSED_MILLISECONDS) rmSync(join(directory, name), { force: true });
  }
}

const pathOf = (directory: string, { identity }: Compiler, source: string): string =>
  join(directory, `${createHash('sha256').update(identity).update(source).digest('hex')}.so`);

function found(library: string): Library | undefined {
  try {
    utimesSync(library, new Date(), new Date());
    return loadLibrary(library);
  } catch {
    // Never built, just deleted, or left empty by a crash: building it again mends all three.
    return undefined;
  }
}

/** A library appears by a rename, so no other process sees half of it. */
function install(draft: string, library: string): Library {
  renameSync(draft, library);
  removeUnused(dirname(library));
  return loadLibrary(library);
}

/** The library built from `source`. */
export function cachedLibrary(directory: string, compiler: Compiler, source: string): Library {
  const library = pathOf(directory, compiler, source);
  const earlier = found(library);
  if (earlier) return earlier;
  const draft = `${library}.${randomUUID()}`;
  try {
    compiler.buildSync(source, draft);
    return install(draft, library);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** As `cachedLibrary`, leaving the calling thread free. */
export async function cachedLibraryAside(
  directory: string,
  compiler: Compiler,
  source: string,
  signal?: AbortSignal,
): Promise<Library> {
  const library = pathOf(directory, compiler, source);
  const earlier = found(library);
  if (earlier) return earlier;
  const draft = `${library}.${randomUUID()}`;
  try {
    await compiler.build(source, draft, signal);
    return install(draft, library);
  } finally {
    rmSync(draft, { force: true });
  }
}
