// The models that the grid can solve.
import type { Model } from '@kolmo/sde';
import type { Problem } from './grid/problem.js';

/** Nothing unless the model is dS = (r - q) S dt + σ(S, t) S dW. */
export function localVolatilityOf(model: Model, _spot: number): Problem['volatility'] | undefined {
  if (model.type !== 'black-scholes') return undefined;
  const [volatility, ...others] = [model.volatility].flat();
  return others.length === 0 ? volatility : undefined;
}
