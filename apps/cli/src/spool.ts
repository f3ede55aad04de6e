// Results that are too many to hold wait on disk, so that a fault late in a table leaves no partial output.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';

/** Gives its items back in order, as often as asked. The latest stays in memory, so one item needs no file. */
export class Spool<Item> implements AsyncIterable<Item> {
  readonly #folder: string;
  readonly #sizes: number[] = [];
  #latest: Item[] = [];
  #file?: FileHandle;

  /** The folder of `out` must have room for the results anyway, and the temporary one may be in memory. */
  constructor(out?: string) {
    this.#folder = out === undefined ? tmpdir() : dirname(out);
  }

  async add(item: Item): Promise<void> {
    for (const bytes of this.#latest.map(serialize)) {
      this.#file ??= await this.#open();
      await this.#file.appendFile(bytes);
      this.#sizes.push(bytes.length);
    }
    this.#latest = [item];
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
    let position = 0;
    for (const size of this.#sizes) {
      const { buffer } = await this.#file!.read(Buffer.alloc(size), 0, size, position);
      position += size;
      yield deserialize(buffer);
    }
    yield* this.#latest;
  }

  async *map<Part>(partOf: (item: Item) => Part): AsyncGenerator<Part> {
    for await (const item of this) yield partOf(item);
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }

  /** The file loses its name at once, so nothing is left of it however the process ends. */
  async #open(): Promise<FileHandle> {
    const path = join(this.#folder, `.kolmo-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600);
    await rm(path);
    return file;
  }
}
