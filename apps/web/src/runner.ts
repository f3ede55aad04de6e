import type { Fault, InputOf, Reply, Request, ResultOf, TaskName } from './tasks/protocol.js';
// oxlint-disable-next-line import/default -- Vite gives the built worker's address.
import workerAddress from './tasks/worker.js?worker&url';

export type Outcome<Name extends TaskName> =
  | { readonly type: 'done'; readonly result: ResultOf<Name> }
  | { readonly type: 'fault'; readonly fault: Fault }
  | { readonly type: 'cancelled' };

export type Update = Extract<Reply, { type: 'progress' | 'show' }>;

// A worker from a blob is bound by the page's content security policy. One from a file has only its server's headers.
const starter = `import ${JSON.stringify(new URL(workerAddress, location.href).href)};`;
const STARTER = URL.createObjectURL(new Blob([starter], { type: 'text/javascript' }));

/** Runs one task at a time in a worker, which keeps its compiled code from one to the next. */
export class Runner {
  #worker: Worker | undefined;
  #settle: ((outcome: Outcome<never>) => void) | undefined;

  /** Cancels the task before it. */
  run<Name extends TaskName>(
    request: Request & { readonly task: Name; readonly input: InputOf<Name> },
    onUpdate?: (update: Update) => void,
  ): Promise<Outcome<Name>> {
    this.cancel();
    const worker = (this.#worker ??= new Worker(STARTER, { type: 'module' }));
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      data.type === 'done' || data.type === 'fault' ? this.#finish(data as Outcome<never>) : onUpdate?.(data);
    worker.onerror = ({ message }) =>
      this.#stop({
        type: 'fault',
        fault: { message: `The work failed. ${message || 'Its program did not load'}.` },
      });
    worker.postMessage(request);
    return new Promise((resolve) => (this.#settle = resolve));
  }

  /** Ends the worker, and with it those that it started, since a signal waits for a step of the work to end. */
  cancel(): void {
    if (this.#settle) this.#stop({ type: 'cancelled' });
  }

  #stop(outcome: Outcome<never>): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(outcome);
  }

  #finish(outcome: Outcome<never>): void {
    this.#settle?.(outcome);
    this.#settle = undefined;
  }
}
