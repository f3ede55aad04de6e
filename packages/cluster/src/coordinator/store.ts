// One coordinator's data on the server. It is all in one hash, which expires unless the coordinator renews it.
import type { Redis } from 'ioredis';
import { DATA_MILLISECONDS, digestOf, encode, KEYS } from '../protocol.js';

/** What many tasks need, known by its content. */
export interface Shared {
  readonly digest: string;
  readonly bytes: Buffer;
}

/** `earlier` saves hashing the same bytes again. */
export function sharedOf(value: unknown, earlier?: Shared): Shared {
  const bytes = encode(value);
  return earlier?.bytes.equals(bytes) ? earlier : { digest: digestOf(bytes), bytes };
}

/** One step, so that a coordinator that is killed leaves nothing without an expiry. */
const PUT = `redis.call('hset', KEYS[1], ARGV[1], ARGV[2]) redis.call('pexpire', KEYS[1], ${DATA_MILLISECONDS})`;

export class Store {
  readonly #key: string;
  /** When each piece of shared data on the server was last needed. */
  readonly #sent = new Map<string, number>();

  constructor(
    private readonly redis: Redis,
    run: string,
  ) {
    this.#key = KEYS.data(run);
  }

  /** The connection keeps commands in order, so a ticket may follow without waiting for this. */
  put(task: number, item: Buffer, shared: readonly Shared[]): Promise<unknown> {
    const put = (field: string | number, bytes: Buffer): Promise<unknown> =>
      this.redis.eval(PUT, 1, this.#key, field, bytes);
    const unsent = shared.filter(({ digest }) => !this.#sent.has(digest));
    for (const { digest } of shared) this.#sent.set(digest, performance.now());
    return Promise.all([...unsent.map(({ digest, bytes }) => put(digest, bytes)), put(task, item)]);
  }

  drop(task: number): Promise<unknown> {
    return this.redis.hdel(this.#key, String(task));
  }

  /** After the server has lost something, nothing is taken to be there. */
  distrust(): void {
    this.#sent.clear();
  }

  /** Keeps the hash alive, less the shared data that has long been out of use. */
  async renew(inUse: readonly Shared[]): Promise<void> {
    const now = performance.now();
    for (const { digest } of inUse) if (this.#sent.has(digest)) this.#sent.set(digest, now);
    const idle = [...this.#sent].flatMap(([digest, used]) => (now - used > DATA_MILLISECONDS ? digest : []));
    for (const digest of idle) this.#sent.delete(digest);
    if (idle.length > 0) await this.redis.hdel(this.#key, ...idle);
    await this.redis.pexpire(this.#key, DATA_MILLISECONDS);
  }
}
