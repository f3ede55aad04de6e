// Queues tasks and hands out their replies. It keeps each task until then, so the server may lose any of them.
import { randomUUID } from 'node:crypto';
import { InputError } from '@kolmo/kernel/errors';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { ClusterError } from '../errors.js';
import { decode, KEYS, QUEUE, type Needs, type Reply, type Ticket } from '../protocol.js';
import { briefly, type Server } from '../server.js';
import { Store, type Shared } from './store.js';

export interface Order {
  readonly routine: string;
  readonly needs: Needs;
  readonly shared: readonly Shared[];
  readonly item: Buffer;
  readonly signal: AbortSignal | undefined;
}

interface Pending extends Order {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  attempts: number;
  /** At the last look. Its reply may have been on the way then. */
  wasMissing: boolean;
}

const MOST_ATTEMPTS = 5;
const REPLY_WAIT_SECONDS = 5;

export class Dispatcher {
  readonly #run = randomUUID();
  readonly #pending = new Map<number, Pending>();
  readonly #watched = new WeakSet<AbortSignal>();
  readonly #removals = new Set<Promise<unknown>>();
  readonly #store: Store;
  readonly #queue: Queue<Ticket>;
  readonly #listener: Redis;
  #count = 0;
  #ended: Error | undefined;

  constructor(private readonly server: Server) {
    const { redis } = server;
    this.#store = new Store(redis, this.#run);
    this.#queue = new Queue(QUEUE.name, {
      connection: redis,
      prefix: QUEUE.prefix,
      // BullMQ's check would print warnings.
      skipVersionCheck: true,
      streams: { events: { maxLen: 1 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.#listener = redis.duplicate();
    // The same errors reach the server's own connection, which records them.
    this.#queue.on('error', () => {});
    this.#listener.on('error', () => {});
    this.#listen().catch((error: unknown) => {
      this.#ended ??= server.failure(error);
      this.failAll(this.#ended);
    });
  }

  get isIdle(): boolean {
    return this.#pending.size === 0;
  }

  submit(order: Order): Promise<unknown> {
    if (this.#ended) throw this.#ended;
    const { signal } = order;
    signal?.throwIfAborted();
    if (signal && !this.#watched.has(signal)) {
      this.#watched.add(signal);
      signal.addEventListener('abort', () => {
        for (const [task, each] of this.#pending) if (each.signal === signal) this.#fail(task, signal.reason);
      });
    }
    return new Promise((resolve, reject) => {
      const pending = { ...order, resolve, reject, attempts: 0, wasMissing: false };
      this.#pending.set(++this.#count, pending);
      this.#send(this.#count, pending);
    });
  }

  /** Sends again each task whose ticket is gone without a reply, as after a restart of the server. */
  async review(): Promise<void> {
    const tasks = [...this.#pending];
    const [found] = await Promise.all([
      Promise.all(tasks.map(([task]) => this.server.redis.exists(this.#queue.toKey(this.#jobId(task))))),
      this.#store.renew(tasks.flatMap(([, { shared }]) => shared)),
    ]);
    const lost = tasks.filter(
      ([task, { wasMissing }], k) => wasMissing && !found[k] && this.#pending.has(task),
    );
    tasks.forEach(([, pending], k) => (pending.wasMissing = !found[k]));
    if (lost.length > 0) this.#store.distrust();
    for (const [task, pending] of lost) {
      const advice =
        'Its workers keep dying, or the server evicts keys: its maxmemory-policy must be noeviction.';
      if (pending.attempts < MOST_ATTEMPTS) this.#send(task, pending);
      else this.#fail(task, new ClusterError(`A task was lost ${MOST_ATTEMPTS} times. ${advice}`));
    }
  }

  failAll(error: Error): void {
    for (const task of this.#pending.keys()) this.#fail(task, error);
  }

  async close(): Promise<void> {
    this.#ended ??= new ClusterError('This cluster has been closed.');
    this.failAll(this.#ended);
    const { redis } = this.server;
    const deleted = redis.del(KEYS.data(this.#run), KEYS.replies(this.#run));
    await briefly(
      Promise.all([deleted, ...this.#removals, this.#queue.waitUntilReady()]),
      redis.status === 'ready' ? undefined : 0,
    );
    this.#listener.disconnect();
    await briefly(this.#queue.close());
  }

  #jobId(task: number): string {
    return `${this.#run}-${task}`;
  }

  #send(task: number, pending: Pending): void {
    const { routine, needs, shared, item } = pending;
    pending.attempts++;
    pending.wasMissing = false;
    const ticket = { run: this.#run, task, routine, needs, shared: shared.map(({ digest }) => digest) };
    Promise.all([
      this.#store.put(task, item, shared),
      this.#queue.add('task', ticket, { jobId: this.#jobId(task) }),
    ]).catch((error: unknown) => {
      this.#store.distrust();
      this.#fail(task, this.server.failure(error));
    });
  }

  /** A ticket at work cannot be removed. Its worker stops when it sees that the item is gone. */
  #fail(task: number, error: unknown): void {
    const pending = this.#pending.get(task);
    if (!pending) return;
    this.#pending.delete(task);
    pending.reject(error);
    const removal: Promise<unknown> = this.#store
      .drop(task)
      .then(() => this.#queue.remove(this.#jobId(task)))
      .catch(() => {})
      .finally(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }

  async #listen(): Promise<void> {
    while (!this.#ended) {
      const popped = await this.#listener.blpopBuffer(KEYS.replies(this.#run), REPLY_WAIT_SECONDS);
      if (!popped) continue;
      const { task, result, error } = decode(popped[1]) as Reply;
      // A task that ran twice has the same reply twice.
      const pending = this.#pending.get(task);
      this.#pending.delete(task);
      if (!error) pending?.resolve(result);
      else if (error.place) pending?.reject(new InputError(error.message, error.place));
      else pending?.reject(new ClusterError(`A task failed on a worker: ${error.message}`));
    }
  }
}
