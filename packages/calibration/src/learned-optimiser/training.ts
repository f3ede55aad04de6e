// Trains the search through its own unrolled steps (Chen et al. 2017, "Learning to learn without gradient descent by
// gradient descent").
import { add, column, div, dot, drawNormals, drawUniform, exp, loop, mul } from '@kolmo/kernel';
import { parameter, randomStream, square, sub, toExpr, toReal, type Expr } from '@kolmo/kernel';
import { joined } from '@kolmo/math';
import { bind, cosine, defineObjective, parametersOf, train } from '@kolmo/nn';
import type { EngineOptions, Fit, Model } from '@kolmo/nn';
import { advance, logCost, NO_COST_YET, policyParts, type PolicyParts } from './policy.js';
import { centred, type Simulation, type StandInParts } from './simulation.js';

export interface PolicySettings extends EngineOptions {
  readonly evaluations: number;
  readonly units: number;
  readonly steps: number;
  /** Misses are relative to each quote, whatever its size. */
  readonly isRelative: boolean;
  readonly onProgress: (share: number) => void;
}

/** No model fits a market exactly. Each problem's quotes are off by a share between these, root mean square. */
const MISFIT = { least: 0.003, most: 0.06 };
const BATCH = 64;

export function trainPolicy(
  { targets, starts, shares }: Simulation,
  standIn: Model<StandInParts>,
  { evaluations, units, steps, isRelative, onProgress, ...options }: PolicySettings,
): Promise<Fit<PolicyParts>> {
  const [dimension, count] = [starts[0].length, shares.length];
  const quotesAt = (point: Expr): Expr => bind(standIn.parts, 'standIn').quotes(centred(point));
  const objective = defineObjective({
    parts: policyParts(dimension, units),
    loss(policy) {
      const [level, stream] = drawUniform(randomStream());
      const misfit = mul(MISFIT.least, exp(mul(level, Math.log(MISFIT.most / MISFIT.least))));
      const market = add(quotesAt(column('target', dimension)), mul(misfit, drawNormals(stream, count)[0]));
      const weights = mul(parameter('shares', count), isRelative ? 1 : exp(mul(2, market)));
      const start = column('start', dimension);
      const first = { ...policy.memory.start, point: start, best: start, least: toExpr(NO_COST_YET) };
      const end = loop({
        count: evaluations,
        state: { search: first, total: 0 },
        step({ search, total }, k) {
          const value = logCost(dot(weights, square(sub(exp(sub(quotesAt(search.point), market)), 1))));
          const spent = div(add(toReal(k), 1), evaluations);
          const next = advance(policy, search, value, spent);
          // Early points are free to explore. Every later one should be good, which gives each step a gradient.
          return { search: next, total: add(total, mul(spent, add(value, next.least))) };
        },
      });
      return div(end.total, evaluations);
    },
  });
  return train(objective, {
    ...options,
    rows: starts.length,
    columns: { target: joined(targets), start: joined(starts) },
    parameters: { ...parametersOf(standIn, 'standIn'), shares },
    steps,
    batch: BATCH,
    rate: cosine(0.005),
    clip: 1,
    onProgress: ({ step }) => onProgress(step / steps),
  });
}
