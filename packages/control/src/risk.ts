// Each risk of a cost C is the least, over a level w, of the mean of a loss(C, w) (Ben-Tal and Teboulle, 2007).
import { math, type Expr, type Value } from '@kolmo/kernel';
import { mean } from '@kolmo/math';
import * as z from 'zod';

export type Risk =
  | { readonly type: 'mean' }
  /** The mean plus `aversion` times the variance. */
  | { readonly type: 'mean-variance'; readonly aversion: number }
  /** The certainty equivalent under exponential utility. */
  | { readonly type: 'entropic'; readonly aversion: number }
  /** The mean of the worst `1 - level` of the paths. */
  | { readonly type: 'cvar'; readonly level: number };

export const riskSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('mean') }),
  z.strictObject({ type: z.literal('mean-variance'), aversion: z.number().positive() }),
  z.strictObject({ type: z.literal('entropic'), aversion: z.number().positive() }),
  z.strictObject({ type: z.literal('cvar'), level: z.number().min(0).lt(1) }),
]);

export const MEAN: Risk = { type: 'mean' };
/** Beyond it the entropic loss goes on as a line in training, so that one bad path cannot overflow float32. */
const LARGEST_EXPONENT = 15;

export function riskLoss(risk: Risk, cost: Expr, level: Value): Expr {
  switch (risk.type) {
    case 'mean-variance':
      return math`${cost} + ${risk.aversion} * (${cost} - ${level})^2`;
    case 'entropic': {
      const power = math`${risk.aversion} * (${cost} - ${level})`;
      const grown = math`exp(min(${power}, ${LARGEST_EXPONENT})) * (1 + max(${power} - ${LARGEST_EXPONENT}, 0))`;
      return math`${level} + (${grown} - 1) / ${risk.aversion}`;
    }
    case 'cvar':
      return math`${level} + max(${cost} - ${level}, 0) / ${1 - risk.level}`;
    default:
      return cost;
  }
}

/** The best level for these costs, and each one's loss there. The losses' mean is the risk, and their scatter gives its error. */
export function riskOf(risk: Risk, costs: Float64Array): { level: number; losses: Float64Array } {
  switch (risk.type) {
    case 'mean-variance': {
      const level = mean(costs);
      return { level, losses: costs.map((cost) => cost + risk.aversion * (cost - level) ** 2) };
    }
    case 'entropic': {
      const { aversion } = risk;
      const worst = costs.reduce((a, b) => Math.max(a, b));
      const level =
        worst + Math.log(mean(costs.map((cost) => Math.exp(aversion * (cost - worst))))) / aversion;
      return { level, losses: costs.map((cost) => level + Math.expm1(aversion * (cost - level)) / aversion) };
    }
    case 'cvar': {
      const level = costs.toSorted()[Math.floor(risk.level * costs.length)];
      return { level, losses: costs.map((cost) => level + Math.max(cost - level, 0) / (1 - risk.level)) };
    }
    default:
      return { level: mean(costs), losses: costs };
  }
}

/** With fewer paths that count, a sample has mostly missed the worst ones. */
const FEWEST_PATHS = { entropic: 100, cvar: 20 };

/** A warning if the risk of these costs rests on a few of them. */
export function thinTail(risk: Risk, costs: Float64Array): string[] {
  if (risk.type !== 'entropic' && risk.type !== 'cvar') return [];
  const { level } = riskOf(risk, costs);
  // Kish's effective size, of weights whose mean is 1.
  const share =
    risk.type === 'cvar'
      ? 1 - risk.level
      : 1 / mean(costs.map((cost) => Math.exp(2 * risk.aversion * (cost - level))));
  const counted = share * costs.length;
  if (counted >= FEWEST_PATHS[risk.type] || share >= 0.5) return [];
  return [
    `The value rests on about ${Math.ceil(counted)} of the ${costs.length} paths, so it is likely too hopeful, and its standard error too small.`,
  ];
}
