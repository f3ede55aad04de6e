// What is kept on the server. BullMQ's jobs are JSON, so they are only tickets: the data is binary, beside them.
import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { InputError, type Place } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { ClusterError } from './errors.js';

export const QUEUE = { name: 'tasks', prefix: 'kolmo' } as const;

export const KEYS = {
  /** A set of ids. */
  workers: 'kolmo:workers',
  worker: (id: string): string => `kolmo:worker:${id}`,
  /** A hash of one coordinator's items by task, and of its shared data by digest. */
  data: (run: string): string => `kolmo:run:${run}:data`,
  replies: (run: string): string => `kolmo:run:${run}:replies`,
};

export const BEAT_MILLISECONDS = 1000;
/** A worker, or its hold on a task, is taken to be gone after this long without a sign of it. */
export const WORKER_MILLISECONDS = 5000;
/** A coordinator's data outlives it by this long. */
export const DATA_MILLISECONDS = 60_000;
/** Half of what the server takes as one value. */
export const MAX_BYTES = 2 ** 28;

/** The name of the one routine that is not in the list of @kolmo/jobs. */
export const KERNEL = 'kernel';

const text = z.string().max(500);
const versions = z.record(text, text);

/** Enough to answer a ticket, whatever else is wrong with it. */
export const senderSchema = z.object({ run: z.uuid(), task: z.int().nonnegative() });

/** All that can change a result's bits. The precision is part of a task, and every worker has both. */
const needsSchema = z.object({ versions, device: text, features: text, node: text.optional() });

export const ticketSchema = senderSchema.extend({
  routine: text,
  needs: needsSchema,
  shared: z.array(z.hash('sha256')).min(1).max(2),
});

export const profileSchema = z.object({
  name: text,
  threads: z.int().positive(),
  versions,
  node: text,
  /** The features of each device that the worker offers. */
  devices: z.record(text, text),
});

export type Needs = z.output<typeof needsSchema>;
export type Ticket = z.output<typeof ticketSchema>;
export type Profile = z.output<typeof profileSchema>;

export interface Reply {
  readonly task: number;
  readonly result?: unknown;
  /** With a `place`, the input was at fault. */
  readonly error?: { readonly message: string; readonly place?: Place | undefined };
}

export const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

/** The structured clone format keeps every bit of a number, has arrays as they lie in memory, and cannot hold code. */
export function encode(value: unknown): Buffer {
  let bytes: Buffer;
  try {
    bytes = serialize(value);
  } catch {
    throw new InputError(
      'A cluster takes plain data only, and this job holds a JavaScript function, such as a pricer. Give a formula or a built-in model in its place, or leave out the cluster.',
      { field: 'executor' },
    );
  }
  if (bytes.length <= MAX_BYTES) return bytes;
  throw new ClusterError(
    `A task or a result has ${bytes.length} bytes, and a cluster takes at most ${MAX_BYTES}.`,
  );
}

export const decode = (bytes: Uint8Array): unknown => deserialize(bytes);

export function failureReply(task: number, error: unknown): Buffer {
  const message = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
  const place = error instanceof InputError ? error.place : undefined;
  return encode({ task, error: { message, place } } satisfies Reply);
}
