// One task at a time in a child process. A task that crashes takes only that with it, and a cancelled one can be ended.
import { fork, type ChildProcess } from 'node:child_process';
import { on } from 'node:events';
import type { Ticket } from '../protocol.js';
import type { Fetch } from './perform.js';

export interface Outcome {
  readonly reply: Buffer;
  readonly failed: boolean;
}

export type ToRunner = { readonly ticket: Ticket; readonly item: Buffer } | { readonly shared: Buffer };
export type FromRunner = { readonly ready: true } | { readonly wants: string } | Outcome;

export class Runner {
  /** Settles once the process has loaded, or has died. */
  readonly ready: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #messages: AsyncIterator<[FromRunner]>;
  readonly #exit: Promise<Error>;
  #isAlive = true;

  constructor() {
    this.#child = fork(new URL('./runner-process.js', import.meta.url), [], {
      // The parent's flags, such as a loader, may not suit it.
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const stopped = new AbortController();
    this.#messages = on(this.#child, 'message', { signal: stopped.signal }) as AsyncIterator<[FromRunner]>;
    this.#exit = new Promise<Error>((resolve) => {
      this.#child.on('error', resolve);
      this.#child.on('exit', (code, signal) =>
        resolve(new Error(`Its process ended with ${signal ?? `code ${code}`}.`)),
      );
    }).finally(() => {
      this.#isAlive = false;
      stopped.abort();
    });
    this.ready = this.#next().catch(() => {});
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** Rejects if the process dies or `fetch` fails, and this runner is then of no more use. */
  async run(ticket: Ticket, item: Buffer, fetch: Fetch): Promise<Outcome> {
    await this.ready;
    try {
      for (let message: ToRunner = { ticket, item }; ;) {
        // A failure to send means that the process is dead, which its exit reports.
        this.#child.send(message, () => {});
        const answer = await this.#next();
        if (!('wants' in answer)) return answer as Outcome;
        message = { shared: await fetch(answer.wants) };
      }
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  stop(): void {
    this.#isAlive = false;
    this.#child.kill('SIGKILL');
  }

  async #next(): Promise<FromRunner> {
    const next = await this.#messages.next().catch(() => undefined);
    if (!next || next.done) throw await this.#exit;
    return next.value[0];
  }
}
