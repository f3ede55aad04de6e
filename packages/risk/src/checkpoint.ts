// What a killed job has done: the answers of its real pricers, and how far it got through the scenarios.
// All else follows from those in a moment, so a resumed job takes the same steps and ends on the same bits.
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { InputError, type Runtime } from '@kolmo/kernel';
import * as z from 'zod';
import type { Memory } from './revalue/pricers.js';

/** Somewhere to keep one file. */
export interface CheckpointStore {
  /** What messages call it. */
  readonly name: string;
  /** Nothing if there is none yet. */
  read(): Promise<Uint8Array | undefined>;
  /** It must replace the old contents in one step, as `writeFileAtomic` of `@kolmo/io/files` does. */
  write(bytes: Uint8Array): Promise<void>;
}

/** Checksums of what a checkpoint is good for, by the words that name each part. */
export type Identity = Readonly<Record<string, string>>;

interface Details {
  readonly version: number;
  readonly runtime: Runtime;
  readonly identity: Identity;
  readonly lengths: readonly (readonly [key: string, length: number])[];
}

const KIND = 'risk-checkpoint';
const VERSION = 1;
/** Saving waits this long since the last time, and long enough to take a small share of the time. */
const SAVING = { milliseconds: 1000, share: 0.02 };

const lengthsSchema = /* @__PURE__ */ z.array(z.tuple([z.string(), z.int().min(0)]));

function whyUnfit(saved: Details, { runtime, identity }: Omit<Details, 'lengths'>): string | undefined {
  if (saved?.version !== VERSION) return 'was written by another version of Kolmo';
  const part = (Object.keys(runtime) as (keyof Runtime)[]).find(
    (name) => saved.runtime?.[name] !== runtime[name],
  );
  if (part)
    return `was made with ${part} ${JSON.stringify(saved.runtime?.[part])}, and this run has "${runtime[part]}"`;
  const other = Object.keys(identity).find((name) => saved.identity?.[name] !== identity[name]);
  return other && `is of a job with other ${other}`;
}

export class Checkpoint implements Memory {
  /** Whether an earlier run left anything. */
  isResumed = false;
  readonly #entries = new Map<string, Float64Array>();
  #own?: Omit<Details, 'lengths'>;
  #due = 0;

  constructor(private readonly store: CheckpointStore) {}

  async open(runtime: Runtime, identity: Identity): Promise<void> {
    const { name } = this.store;
    this.#own = { version: VERSION, runtime, identity };
    const bytes = await this.store.read();
    if (!bytes) return this.save();
    const { kind, details, tensors } = decodeModel(bytes, name);
    if (kind !== KIND)
      throw new InputError(`${name} is a model file, not a checkpoint. Choose another file.`);
    const cause = whyUnfit(details as Details, this.#own);
    if (cause) throw new InputError(`The checkpoint ${name} ${cause}. Delete it to start afresh.`);
    const [lengths, values] = [
      lengthsSchema.safeParse((details as Details).lengths).data,
      tensors.values?.data,
    ];
    if (
      !(values instanceof Float64Array) ||
      lengths?.reduce((sum, [, length]) => sum + length, 0) !== values.length
    )
      throw new InputError(`The checkpoint ${name} is corrupt. Delete it to start afresh.`);
    let end = 0;
    for (const [key, length] of lengths) this.#entries.set(key, values.slice(end, (end += length)));
    this.isResumed = this.#entries.size > 0;
  }

  get isDue(): boolean {
    return performance.now() >= this.#due;
  }

  recall(key: string): Float64Array | undefined {
    return this.#entries.get(key);
  }

  set(key: string, values: Float64Array): void {
    this.#entries.set(key, values);
  }

  async remember(key: string, values: Float64Array): Promise<void> {
    this.set(key, values);
    if (this.isDue) await this.save();
  }

  async save(): Promise<void> {
    const start = performance.now();
    this.#due = Infinity;
    const lengths = [...this.#entries].map(([key, { length }]) => [key, length] as const);
    const data = new Float64Array(lengths.reduce((total, [, length]) => total + length, 0));
    [...this.#entries.values()].reduce((at, values) => (data.set(values, at), at + values.length), 0);
    const tensors = { values: { shape: [data.length], data } };
    await this.store.write(encodeModel({ kind: KIND, details: { ...this.#own, lengths }, tensors }));
    const now = performance.now();
    this.#due = now + Math.max(SAVING.milliseconds, (now - start) / SAVING.share);
  }
}
