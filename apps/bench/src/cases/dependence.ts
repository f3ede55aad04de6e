import { dependence, type DependenceOptions, type MeasureName } from '@kolmo/signals/dependence';
import { mean, percentile } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { type Case, PLAIN, PLAIN_RUNTIME as runtime, trial } from '../case.js';
import { lehmer } from './lehmer.js';

const parabola = (measure: MeasureName, summary: string, rows: number): Case<'size'> => ({
  summary,
  sizes: { size: rows },
  ...PLAIN,
  peerCase: `dependence-${measure}`,
  prepare({ size }) {
    const u = lehmer(2 * size);
    const x = new Float64Array(size).map((_, i) => 2 * u[2 * i] - 1);
    const y = x.map((value, i) => value * value + 0.5 * (u[2 * i + 1] - 0.5));
    return trial(
      async () => dependence(x, y, { measure }),
      ({ value }) => ({ value, runtime }),
    );
  },
});

/** Of x in (0, 1), with a range of 1. `side` is -1 or 1 at random. */
const SHAPES: Readonly<Record<string, (x: number, side: number) => number>> = {
  line: (x) => x,
  parabola: (x) => 4 * (x - 0.5) ** 2,
  sine: (x) => Math.sin(4 * Math.PI * x) / 2,
  fastSine: (x) => Math.sin(16 * Math.PI * x) / 2,
  step: (x) => Number(x > 0.5),
  circle: (x, side) => side * Math.sqrt(0.25 - (x - 0.5) ** 2),
};
/** The deviations of the normal noise in y. */
const NOISES = [0.2, 0.4, 0.6, 0.9, 1.3];
const POINTS = 200;

const CONTENDERS: Readonly<Record<string, DependenceOptions>> = {
  ...Object.fromEntries(
    (['pearson', 'dcor', 'ace', 'rdc', 'mic', 'mice', 'tice', 'gmic', 'mid', 'ric'] as const).map(
      (measure) => [measure, { measure }],
    ),
  ),
  ricCoarse: { measure: 'ric', cuts: Math.floor(Math.sqrt(POINTS / 4)) - 1, partitions: 40 },
};

type Scores = Record<'related' | 'unrelated', number[]>;

/** For each contender and noise, its scores on samples of one shape, and on the same with x drawn afresh. */
function scoresOn(
  shape: (x: number, side: number) => number,
  samples: number,
  uniform: () => number,
): Scores[][] {
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const points = (): Float64Array => new Float64Array(POINTS).map(uniform);
  const data = NOISES.map((noise) =>
    Array.from({ length: samples }, () => {
      const x = points();
      return {
        related: x,
        unrelated: points(),
        y: x.map((at) => shape(at, uniform() < 0.5 ? -1 : 1) + noise * normal()),
      };
    }),
  );
  return Object.values(CONTENDERS).map((options) =>
    data.map((level, k) => {
      const scores = (kind: keyof Scores): number[] =>
        level.map((sample, i) =>
          Math.abs(dependence(sample[kind], sample.y, { ...options, seed: k * samples + i }).value),
        );
      return { related: scores('related'), unrelated: scores('unrelated') };
    }),
  );
}

/** The share of related samples above 95% of the unrelated ones. */
const powerOf = (levels: readonly Scores[]): number =>
  mean(
    levels.flatMap(({ related, unrelated }) =>
      related.map((score) => Number(score > percentile(unrelated, 0.95))),
    ),
  );

/** The share of pairs, from neighbouring noises, in which the less noisy sample scores higher. */
const rankingOf = (levels: readonly Scores[]): number =>
  mean(
    levels
      .slice(1)
      .flatMap((noisier, k) =>
        noisier.related.flatMap((low) => levels[k].related.map((high) => Number(high > low))),
      ),
  );

const power: Case<'size'> = {
  summary: 'How well each measure detects noisy relationships, and orders them by noise',
  sizes: { size: 100 },
  ...PLAIN,
  prepare: ({ size }) =>
    trial(
      async () => {
        const uniform = seededUniform(1);
        return Object.values(SHAPES).map((shape) => scoresOn(shape, size, uniform));
      },
      (byShape) => {
        const measures = Object.fromEntries(
          Object.keys(CONTENDERS).map((name, k) => {
            const powers = byShape.map((scores) => powerOf(scores[k]));
            const shapes = Object.fromEntries(Object.keys(SHAPES).map((shape, i) => [shape, powers[i]]));
            return [
              name,
              { shapes, power: mean(powers), ranking: mean(byShape.map((scores) => rankingOf(scores[k]))) },
            ];
          }),
        );
        return { value: measures.ric.power, measures, runtime };
      },
    ),
};

export const dependenceCases = {
  'dependence-dcor': parabola('dcor', 'Distance correlation of a noisy parabola', 100_000),
  'dependence-mic': parabola('mic', 'The maximal information coefficient of a noisy parabola', 5000),
  'dependence-power': power,
};
