// Does what a ticket asks, having checked it. Only kernels and the routines of a fixed list can be asked for.
import { ROUTINES } from '@kolmo/jobs/routines';
import type { Kernel, Task } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { runTask } from '@kolmo/kernel/target';
import { deviceByName, type DeviceName } from '@kolmo/native';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { decode, KERNEL, MAX_BYTES, type Ticket } from '../protocol.js';

export type Fetch = (digest: string) => Promise<Buffer>;
type Perform = (item: never) => Promise<unknown>;

const MAX_NODES = 1_000_000;
const KEPT = 32;

const position = z.int().nonnegative();

/** The types. The kernel's own checks go on to what each operation may take, and to the lengths of the batch. */
const kernelSchema = z.strictObject({
  version: z.int(),
  nodes: z
    .array(
      z.strictObject({
        op: z.string().max(20),
        type: z.enum(['real', 'int', 'bool']),
        length: position,
        args: z.array(position),
        value: z.union([z.number(), z.enum(['-0', 'NaN', 'Infinity', '-Infinity'])]).optional(),
        name: z.string().optional(),
      }),
    )
    .max(MAX_NODES),
  outputs: z.record(z.string(), position),
  sums: z.record(z.string(), position),
});

const itemSchema = z.strictObject({
  precision: z.enum(['float64', 'float32']),
  batch: z.looseObject({ columns: z.array(z.unknown()) }),
});

/** Kernels keep their compiled code for as long as they are here. */
const kept = new LRUCache<string, object>({ max: KEPT, maxSize: 2 * MAX_BYTES });

async function keep<Made extends object>(
  use: string,
  digest: string,
  fetch: Fetch,
  make: (shared: unknown) => Made | Promise<Made>,
): Promise<Made> {
  const key = `${use} ${digest}`;
  if (kept.has(key)) return kept.get(key) as Made;
  const bytes = await fetch(digest);
  const made = await make(decode(bytes));
  kept.set(key, made, { size: bytes.length });
  return made;
}

async function performKernel({ needs, shared }: Ticket, item: unknown, fetch: Fetch): Promise<unknown> {
  const device = deviceByName(needs.device as DeviceName);
  if (typeof device === 'function') throw new Error('A kernel needs a device, not a choice of them.');
  const { precision, batch } = itemSchema.parse(item);
  const kernel = await keep(KERNEL, shared[0], fetch, (data) => kernelSchema.parse(data) as Kernel);
  if (shared[1])
    batch.parameters = await keep('parameters', shared[1], fetch, (data) =>
      z.instanceof(Float64Array).parse(data),
    );
  return runTask({ kernel, precision, batch: batch as unknown as Task['batch'] }, device);
}

export async function perform(ticket: Ticket, item: unknown, fetch: Fetch): Promise<unknown> {
  const { routine: name, needs, shared } = ticket;
  if (name === KERNEL) return performKernel(ticket, item, fetch);
  if (!Object.hasOwn(ROUTINES, name)) throw new Error(`There is no routine ${quote(name)}.`);
  const options = { device: deviceByName(needs.device as DeviceName), threads: 1 };
  const prepared = await keep<Perform>(`${name} on ${needs.device}`, shared[0], fetch, async (data) =>
    (await ROUTINES[name]()).prepare(data as never, options),
  );
  return prepared(item as never);
}
