import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { chmod, chown, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { InputError } from '@kolmo/kernel/errors';
import { onExit } from 'signal-exit';
import writeAtomically from 'write-file-atomic';
import { formatBytes, TABLE_LIMITS } from './limits.js';
import type { FileParts } from './stream-table.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of that path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'the name is too long',
};

/** Turns the failures that come from a wrong path into an `InputError`. */
function blamePath(error: unknown, verb: string, path: string): never {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
  throw cause ? new InputError(`Cannot ${verb} ${path}: ${cause}.`, {}, { cause: error }) : error;
}

/** Reads a file or a pipe, and refuses it as soon as it is known to be larger than `maxBytes`. */
export async function readFileLimited(
  path: string,
  maxBytes: number = TABLE_LIMITS.bytes,
): Promise<Uint8Array> {
  const tooLarge = (): InputError =>
    new InputError(`${path} is larger than the limit of ${formatBytes(maxBytes)}.`);
  const file = await open(path).catch((error) => blamePath(error, 'read', path));
  try {
    if ((await file.stat()).size > maxBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let size = 0;
    // A pipe has no size, so the bytes are counted too.
    for await (const chunk of file.createReadStream({ autoClose: false, highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge();
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  } catch (error) {
    return blamePath(error, 'read', path);
  } finally {
    await file.close();
  }
}

/** Replaces `path` in one step: a reader, or a crash, sees the old contents or the new, never a part. */
export async function writeFileAtomic(path: string, data: Uint8Array | string): Promise<void> {
  const contents = typeof data === 'string' ? data : Buffer.from(data.buffer, data.byteOffset, data.length);
  await writeAtomically(path, contents).catch((error) => blamePath(error, 'write', path));
}

async function readRange(path: string, start: number, end: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(Math.max(end - start, 0));
  const file = await open(path).catch((error) => blamePath(error, 'read', path));
  const { bytesRead } = await file.read(bytes, 0, bytes.length, start).finally(() => file.close());
  if (bytesRead < bytes.length) throw new InputError(`${path} was cut short while it was being read.`);
  return bytes.buffer;
}

/** The bytes of a file or a pipe of any size, a part at a time. */
export const streamFile = (path: string): AsyncIterable<Uint8Array> & FileParts => ({
  async *[Symbol.asyncIterator]() {
    try {
      yield* (await open(path)).createReadStream({ highWaterMark: 2 ** 18 });
    } catch (error) {
      blamePath(error, 'read', path);
    }
  },
  async ranges() {
    const found = await stat(path).catch((error) => blamePath(error, 'read', path));
    if (!found.isFile()) return undefined;
    const { size } = found;
    return { byteLength: size, slice: (start, end = size) => readRange(path, start, Math.min(end, size)) };
  },
});

/** As `writeFileAtomic`, for contents that come in parts. If they fail, `path` stays as it was. */
export async function writeStreamAtomic(
  path: string,
  parts: AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  const partial = `${target}.${randomUUID().slice(0, 10)}`;
  const stopWatching = onExit(() => rmSync(partial, { force: true }));
  try {
    await writeFile(partial, parts, { flag: 'wx', mode: old?.mode, flush: true });
    // Only some users and disks allow these.
    if (old) await Promise.allSettled([chown(partial, old.uid, old.gid), chmod(partial, old.mode)]);
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    blamePath(error, 'write', path);
  } finally {
    stopWatching();
  }
}
