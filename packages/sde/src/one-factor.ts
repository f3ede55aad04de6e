import { constant, toInt, type Expr } from '@kolmo/kernel';
import { equationsOf, type Model } from './models/index.js';
import { hasLognormalJumps, isDiffusion } from './schemes/index.js';
import { type System, systemOf } from './system.js';

/** dS = drift dt + diffusion dW from the market's spot, for grids. The local volatility is diffusion / S. */
export interface OneFactor {
  /** Models with one key have the same formulas. */
  readonly key: string;
  /** The kernel parameters that the formulas read, besides `spot`. */
  readonly values: System['values'];
  readonly absorbedAt: number | undefined;
  at(point: Record<'price' | 'time' | 'rate' | 'dividendYield', Expr>): { drift: Expr; diffusion: Expr };
}

/** Gives nothing for a model with jumps, a memory, several states or a start other than the spot. */
export function oneFactorOf(model: Model): OneFactor | undefined {
  if (!isDiffusion(model) || hasLognormalJumps(model)) return undefined;
  const system = systemOf(equationsOf(model, 1), 1, false);
  const { name, initial, drift, diffusion, absorbedAt } = system.asset;
  if (system.variables.length > 1 || system.jumps.length > 0 || initial !== system.spot) return undefined;
  return {
    key: system.key,
    values: system.values,
    absorbedAt,
    at({ price, ...point }) {
      const step = { ...point, number: toInt(0), dt: constant(0) };
      const at = (coefficient: Expr): Expr => system.at(coefficient, step, { [name]: price });
      return { drift: at(drift), diffusion: at(diffusion) };
    },
  };
}
