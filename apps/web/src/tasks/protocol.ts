// What the page and its workers say to each other.
import type { Progress } from '@kolmo/jobs';
import type { Content } from '@kolmo/jobs/parts';
import type { Place } from '@kolmo/kernel/errors';
import type { TASKS } from './worker.js';

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type InputOf<Name extends TaskName> = Parameters<Task<Name>>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

export interface Request {
  readonly task: TaskName;
  readonly input: unknown;
  /** Of a plot, in pixels. */
  readonly width: number;
}

export interface Fault extends Place {
  readonly message: string;
}

export type Reply =
  | ({ readonly type: 'progress' } & Progress)
  | { readonly type: 'show'; readonly parts: readonly string[] }
  | { readonly type: 'done'; readonly result: unknown }
  | { readonly type: 'fault'; readonly fault: Fault };

/** What a task has to hand in its worker. */
export interface Context {
  readonly width: number;
  readonly onProgress: (progress: Progress) => void;
  /** Replaces the results on the page. A task calls it whenever it has more. */
  readonly show: (...parts: readonly Content[]) => void;
}
