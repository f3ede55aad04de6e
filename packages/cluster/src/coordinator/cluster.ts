// The kernel's executor, on the workers of one server.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, RoutineOptions, Task, TaskResult } from '@kolmo/kernel';
import { addressOf } from '../address.js';
import { ClusterError } from '../errors.js';
import { checkMatch, kernelNeeds, routineNeeds } from '../matching.js';
import { BEAT_MILLISECONDS, encode, KERNEL, type Profile } from '../protocol.js';
import { workersOn } from '../roster.js';
import { Server } from '../server.js';
import { Dispatcher, type Order } from './dispatcher.js';
import { sharedOf, type Shared } from './store.js';

/** At the start a mistake is likelier than an outage, and no work is lost by giving up. */
const WAIT_SECONDS = { atStart: 5, later: 30 };
const LOOKS_A_SECOND = 10;
/** Fewer parameters than this cost less to repeat than to look up. */
const SHARED_PARAMETERS = 512;

const START_ONE = 'Start one with: kolmo worker --redis URL';

export class ConnectedCluster implements Cluster {
  readonly #server: Server;
  readonly #dispatcher: Dispatcher;
  readonly #shared = new WeakMap<object, Shared>();
  readonly #timer: NodeJS.Timeout;
  #workers: readonly Profile[];
  /** Counted, not read off a clock, so that a coordinator that was busy or asleep blames nobody else. */
  #beatsWithout = { server: 0, workers: 0 };
  #isLooking = false;

  /** Use `connectCluster`. */
  constructor(server: Server, workers: readonly Profile[]) {
    this.#server = server;
    this.#workers = workers;
    this.#dispatcher = new Dispatcher(server);
    this.#timer = setInterval(() => this.#beat(), BEAT_MILLISECONDS);
  }

  /** As of about a second ago. */
  get workers(): readonly Profile[] {
    return this.#workers;
  }

  get parallelism(): number {
    return this.#workers.reduce((total, { threads }) => total + threads, 0) || 1;
  }

  async run({ kernel, device, features, precision, batch }: Task, signal?: AbortSignal): Promise<TaskResult> {
    const { parameters, ...rest } = batch;
    const shared = [this.#sharedOf(kernel)];
    const isLarge = parameters.length >= SHARED_PARAMETERS;
    if (isLarge) shared.push(this.#sharedOf(parameters, true));
    const item = encode({ precision, batch: isLarge ? rest : batch });
    const needs = kernelNeeds(device, features);
    return (await this.#submit({ routine: KERNEL, needs, shared, item, signal })) as TaskResult;
  }

  async perform(
    routine: string,
    shared: object,
    item: unknown,
    options: RoutineOptions = {},
  ): Promise<unknown> {
    const [needs, { signal }] = [routineNeeds(options), options];
    return this.#submit({ routine, needs, shared: [this.#sharedOf(shared)], item: encode(item), signal });
  }

  /** Removes this coordinator's work from the server, and lets the process exit. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#dispatcher.close();
    this.#server.close();
  }

  /** A loop writes each step's parameters into the same array, so those `mayChange`. */
  #sharedOf(value: object, mayChange = false): Shared {
    const earlier = this.#shared.get(value);
    const shared = earlier && !mayChange ? earlier : sharedOf(value, earlier);
    this.#shared.set(value, shared);
    return shared;
  }

  /** Any worker may take any task, so all must match. */
  #submit(order: Order): Promise<unknown> {
    for (const worker of this.#workers) checkMatch(worker, order.needs);
    return this.#dispatcher.submit(order);
  }

  #beat(): void {
    if (!this.#isLooking) void this.#look();
    if (this.#dispatcher.isIdle) this.#beatsWithout = { server: 0, workers: 0 };
    const { label, waitSeconds = WAIT_SECONDS.later } = this.#server.address;
    const isOver = (beats: number): boolean => beats * BEAT_MILLISECONDS > 1000 * waitSeconds;
    if (isOver(this.#beatsWithout.server++)) {
      const trouble = this.#server.trouble ?? new Error('it is silent');
      this.#dispatcher.failAll(this.#server.failure(trouble, `Gave up after ${waitSeconds} s on the server`));
    } else if (isOver(this.#beatsWithout.workers)) {
      const message = `All workers have left the server at ${label}, and none came in ${waitSeconds} s. ${START_ONE}`;
      this.#dispatcher.failAll(new ClusterError(message));
    }
  }

  async #look(): Promise<void> {
    this.#isLooking = true;
    try {
      [this.#workers] = await Promise.all([workersOn(this.#server.redis), this.#dispatcher.review()]);
      const workers = this.#workers.length > 0 ? 0 : this.#beatsWithout.workers + 1;
      this.#beatsWithout = { server: 0, workers };
    } catch (error) {
      this.#server.trouble = error;
    }
    this.#isLooking = false;
  }
}

async function firstWorkers(server: Server): Promise<Profile[]> {
  const { label, waitSeconds = WAIT_SECONDS.atStart } = server.address;
  for (let look = 0; look <= LOOKS_A_SECOND * waitSeconds; look++) {
    const workers = await server.promptly(workersOn(server.redis));
    if (workers.length > 0) return workers;
    await sleep(1000 / LOOKS_A_SECOND);
  }
  throw new ClusterError(
    `No worker is on the server at ${label}, and none came in ${waitSeconds} s. ${START_ONE}`,
  );
}

/** An `executor` on the workers of the server at `url`. Throws a `ClusterError` if there is no server or no worker. */
export async function connectCluster(url: string): Promise<ConnectedCluster> {
  const server = new Server(await addressOf(url));
  try {
    await server.open();
    return new ConnectedCluster(server, await firstWorkers(server));
  } catch (error) {
    server.close();
    throw error;
  }
}
