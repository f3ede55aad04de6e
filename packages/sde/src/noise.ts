import { bits, drawNormalPair, drawNormals, loop, randomStream, stack, sub } from '@kolmo/kernel';
import type { Expr, Mapped, Value } from '@kolmo/kernel';

/** A sequence of vectors of independent standard normals along one path. */
export interface Noise<State> {
  readonly initial: State;
  /** `index` counts the draws from 0. */
  draw(state: Mapped<State>, index: Expr): { normals: Expr; state: Mapped<State, Value> };
}

export type NoiseUse = 'steps' | 'dates';

/** Gives a path its noise: `count` normals in each draw, for the steps or for the observation dates. */
export type NoiseSource = (count: number, use: NoiseUse) => Noise<unknown>;

/** Up to this many normals stay in registers. */
const MOST_UNROLLED = 4;

/** Each path has its own stream, set by its row number and by the kernel's `seedParameters`. */
export const pseudoRandom: NoiseSource = (count, use) => streamNoise(0, count, use);

/** As `pseudoRandom`, which is family 0, and independent of every other family. */
export const pseudoRandomIn =
  (family: Value): NoiseSource =>
  (count, use) =>
    streamNoise(family, count, use);

function streamNoise(family: Value, count: number, use: NoiseUse): Noise<unknown> {
  const initial = { stream: randomStream({ stream: family, substream: use === 'steps' ? 0 : 1 }), spare: 0 };
  const noise: Noise<typeof initial> = {
    initial,
    draw({ stream, spare }, index) {
      if (count > MOST_UNROLLED) {
        const [normals, next] = drawNormals(stream, count);
        return { normals, state: { stream: next, spare } };
      }
      const normals: Expr[] = [];
      while (normals.length + 2 <= count) {
        const [pair, next] = drawNormalPair(stream);
        normals.push(...pair);
        stream = next;
      }
      if (normals.length === count) return { normals: stack(normals), state: { stream, spare } };

      // Normals come in pairs, so an odd one is drawn at even indices only and its twin kept for the next.
      const parity = bits.and(index, 1);
      const drawn = loop({
        count: sub(1, parity),
        state: { stream, first: spare, second: spare },
        step(state) {
          const [[first, second], next] = drawNormalPair(state.stream);
          return { stream: next, first, second };
        },
      });
      return {
        normals: stack([...normals, drawn.first]),
        state: { stream: drawn.stream, spare: drawn.second },
      };
    },
  };
  return noise as Noise<unknown>;
}
