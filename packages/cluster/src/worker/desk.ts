// Takes a ticket, has a runner do its task, and leaves the reply on the server.
import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import { checkMatch } from '../matching.js';
import { DATA_MILLISECONDS, digestOf, failureReply, KEYS, MAX_BYTES } from '../protocol.js';
import { senderSchema, ticketSchema, type Profile, type Ticket } from '../protocol.js';
import { Runner, type Outcome } from './runner.js';

/** Only a task that is still wanted is answered, so nothing is left for a coordinator that has gone. */
const REPLY = `if redis.call('hdel', KEYS[1], ARGV[1]) == 1 then
  redis.call('rpush', KEYS[2], ARGV[2]) redis.call('pexpire', KEYS[2], ${DATA_MILLISECONDS})
end`;

/** The task was cancelled, or the server lost its data. A coordinator that still wants it sends it again. */
class Withdrawn extends Error {}

interface AtWork {
  readonly ticket: Ticket;
  readonly runner: Runner;
  beats: number;
  isWithdrawn: boolean;
}

export class Desk {
  /** Tasks answered so far, and how many of those with an error. */
  readonly counts = { tasks: 0, failed: 0 };
  /** A signal may end a compiler that a task had started. That is no fault of the task's. */
  isStopping = false;
  readonly #idle: Runner[];
  readonly #atWork = new Set<AtWork>();
  readonly #shared = new LRUCache<string, Buffer, string>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ length }) => length || 1,
    ignoreFetchAbort: true,
    fetchMethod: async (digest, _, { context: run }) => {
      const bytes = await this.#read(run, digest);
      if (digestOf(bytes) !== digest) throw new Error('Its shared data does not match its digest.');
      return bytes;
    },
  });

  constructor(
    private readonly redis: Redis,
    private readonly profile: Profile,
  ) {
    this.#idle = Array.from({ length: profile.threads }, () => new Runner());
  }

  async ready(): Promise<void> {
    await Promise.all(this.#idle.map(({ ready }) => ready));
    if (!this.#idle.every(({ isAlive }) => isAlive)) throw new Error("A worker's process could not start.");
  }

  async take(data: unknown): Promise<void> {
    const { run, task } = senderSchema.parse(data);
    let outcome: Outcome;
    try {
      const ticket = ticketSchema.parse(data);
      checkMatch(this.profile, ticket.needs);
      outcome = await this.#attempt(ticket, await this.#read(run, String(task)));
    } catch (error) {
      if (error instanceof Withdrawn) return;
      outcome = { reply: failureReply(task, error), failed: true };
    }
    if (outcome.failed && this.isStopping) return;
    await this.redis.eval(REPLY, 2, KEYS.data(run), KEYS.replies(run), task, outcome.reply);
    this.counts.tasks++;
    if (outcome.failed) this.counts.failed++;
  }

  /** Ends the tasks that nobody wants any more. Short ones are let finish, which is quicker than a new process. */
  async review(): Promise<void> {
    for (const work of [...this.#atWork].filter((each) => each.beats++ > 0)) {
      const { run, task } = work.ticket;
      work.isWithdrawn = !(await this.redis.hexists(KEYS.data(run), String(task)));
      if (work.isWithdrawn && this.#atWork.has(work)) work.runner.stop();
    }
  }

  close(): void {
    for (const runner of this.#idle.splice(0)) runner.stop();
    for (const work of this.#atWork) {
      work.isWithdrawn = true;
      work.runner.stop();
    }
  }

  async #read(run: string, field: string): Promise<Buffer> {
    const bytes = await this.redis.hgetBuffer(KEYS.data(run), field);
    if (!bytes) throw new Withdrawn();
    if (bytes.length > MAX_BYTES)
      throw new Error(`It has ${bytes.length} bytes, and the limit is ${MAX_BYTES}.`);
    return bytes;
  }

  /** A process can die through no fault of its task, so a task gets a second one. */
  async #attempt(ticket: Ticket, item: Buffer, isLast = false): Promise<Outcome> {
    const spare = this.#idle.pop();
    const runner = spare?.isAlive ? spare : new Runner();
    const work = { ticket, runner, beats: 0, isWithdrawn: false };
    this.#atWork.add(work);
    try {
      const outcome = await runner.run(ticket, item, (digest) =>
        this.#shared.forceFetch(digest, { context: ticket.run }),
      );
      this.#idle.push(runner);
      return outcome;
    } catch (error) {
      if (work.isWithdrawn) throw new Withdrawn();
      if (isLast || error instanceof Withdrawn) throw error;
    } finally {
      this.#atWork.delete(work);
    }
    return this.#attempt(ticket, item, true);
  }
}
