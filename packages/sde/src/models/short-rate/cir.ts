// Bonds under Cox, Ingersoll and Ross, arranged so that neither kappa nor sigma divides a small difference.
import { div, formula, max, mul, square, sub, type Expr, type Value } from '@kolmo/kernel';
import { decayedTime, modelParameter } from '../../schemes/transitions.js';

/** Keeps γ above zero, and the count in a step's transition finite. */
const LEAST_SIGMA = 1e-9;

/** The model's parameters, and γ = √(κ² + 2σ²). */
export function cirParameters(): Record<'r0' | 'kappa' | 'theta' | 'sigma' | 'gamma', Expr> {
  const [r0, kappa, theta] = ['r0', 'kappa', 'theta'].map(modelParameter);
  const sigma = max(modelParameter('sigma'), LEAST_SIGMA);
  return { r0, kappa, theta, sigma, gamma: formula('sqrt(kappa^2 + 2 * sigma^2)', { kappa, sigma }) };
}

/** A bond with this term costs exp(-constant - loading r). */
export function cirBond(term: Value): { constant: Expr; loading: Expr } {
  const parameters = cirParameters();
  const b = decayedTime(parameters.gamma, term);
  const half = div(square(parameters.sigma), formula('gamma + kappa', parameters));
  const scope = { ...parameters, term, b, half };
  return {
    constant: formula('2 * kappa * theta / (gamma + kappa) * (term + log1p(-b * half) / half)', scope),
    loading: div(b, sub(1, mul(b, half))),
  };
}

export function cirLogBond(rate: Value, term: Value): Expr {
  return formula('-constant - loading * rate', { ...cirBond(term), rate });
}
