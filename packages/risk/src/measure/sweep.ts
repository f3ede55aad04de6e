// One pass through the scenarios, which keeps only the worst.
import { modelChecksum } from '@kolmo/io/model-file';
import { concurrently } from '@kolmo/kernel';
import type { Checkpoint } from '../checkpoint.js';
import type { Revaluation } from '../revalue/revaluation.js';
import type { Source } from '../scenarios/source.js';
import type { Tail } from './figures.js';
import { type Kept, Worst } from './worst.js';

export interface Sweep {
  readonly source: Source;
  readonly tail: Tail;
  readonly presentValue: number;
  readonly checkpoint: Checkpoint | undefined;
  onProgress(fraction: number): void;
}

/** Kept beyond twice the tail, since repricing may bring a scenario into it. */
const SPARE = 2048;
const PARTS = ['losses', 'numbers', 'codes', 'sample'] as const;

/** It gives `calls`, the real pricers' by trade, itself, because a resumed pass does not make them all again. */
export async function sweep(
  revaluation: Revaluation,
  { source, tail, presentValue, checkpoint, onProgress }: Sweep,
): Promise<Kept & { calls: Float64Array }> {
  const { coding } = source;
  const { plans } = revaluation;
  // After a failure the other trades are measured again, and that pass is another.
  const pass = modelChecksum({
    kind: 'trades',
    details: plans.map(({ position }) => position.index),
    tensors: {},
  });
  const key = (part: string): string => `${part} ${pass}`;
  const earlier = Object.fromEntries(PARTS.map((part) => [part, checkpoint?.recall(key(part))])) as Kept;
  // Without all that it kept, an earlier pass is done again.
  const isWhole = PARTS.every((part) => earlier[part]);
  const [skipped = 0, ...earlierCalls] = (isWhole && checkpoint?.recall(key('progress'))) || [];
  const most = Math.min(2 * tail.rank + SPARE, tail.count);
  const worst = new Worst(most, coding.width, tail.count, skipped > 0 ? earlier : undefined);
  const calls = Float64Array.from(plans, (_, k) => earlierCalls[k] ?? 0);

  async function* remaining(): AsyncGenerator<Float64Array> {
    if (skipped === tail.count) return;
    let seen = 0;
    for await (const codes of source.chunks())
      if ((seen += codes.length / coding.width) > skipped) yield codes;
  }
  const valueOf = async (codes: Float64Array): Promise<[Float64Array, Float64Array, Map<number, number>]> => {
    const counted = new Map<number, number>();
    return [codes, await revaluation.totals(codes, coding, counted), counted];
  };
  let done = skipped;
  for await (const [codes, values, counted] of concurrently(
    remaining(),
    valueOf,
    revaluation.pricers.options,
  )) {
    worst.add(
      done,
      values.map((value) => presentValue - value),
      codes,
    );
    plans.forEach(({ position }, k) => (calls[k] += counted.get(position.index) ?? 0));
    done += values.length;
    if (checkpoint && revaluation.failures.size === 0 && (checkpoint.isDue || done === tail.count)) {
      const kept = worst.kept();
      for (const part of PARTS) checkpoint.set(key(part), kept[part]);
      await checkpoint.remember(key('progress'), Float64Array.from([done, ...calls]));
    }
    onProgress(done / tail.count);
  }
  return { ...worst.kept(), calls };
}
