import { randomUUID } from 'node:crypto';

type Batches = AsyncIterable<Float64Array | readonly unknown[]>;

const isBatches = (value: unknown): value is Batches =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

const withLists = (_: string, value: unknown): unknown =>
  value instanceof Float64Array ? Array.from(value) : value;

const write = (text: string): Promise<unknown> =>
  new Promise((resolve) => process.stdout.write(text, resolve));

async function printList(batches: Batches): Promise<void> {
  let separator = '';
  await write('[');
  for await (const batch of batches) {
    if (batch.length === 0) continue;
    await write(separator + JSON.stringify(withLists('', batch)).slice(1, -1));
    separator = ',';
  }
  await write(']');
}

/** A list that is too long to hold may stand anywhere in `result`, as an async iterable of its batches. */
export async function printJson(result: object): Promise<void> {
  const [lists, mark]: [Batches[], string] = [[], randomUUID()];
  const text = JSON.stringify(result, (key, value) => {
    if (!isBatches(value)) return withLists(key, value);
    lists.push(value);
    return mark;
  });
  for (const [k, part] of `${text}\n`.split(`"${mark}"`).entries()) {
    await write(part);
    if (lists[k]) await printList(lists[k]);
  }
}
