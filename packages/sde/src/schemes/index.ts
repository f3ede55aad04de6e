import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import type { Dynamics } from '../dynamics.js';
import type { TimeGrid } from '../grid.js';
import type { Model } from '../models/index.js';
import type { System } from '../system.js';
import { cev } from './cev.js';
import { gammaValues } from './draws.js';
import { euler } from './euler.js';
import { fractionalBrownian, fractionalCapacity, fractionalValues } from './fractional.js';
import { hybrid, hybridOrder, hybridValues } from './hybrid.js';
import { linear } from './linear.js';
import { withLognormalJumps } from './lognormal-jumps.js';
import { milsteinObstacle } from './milstein.js';
import { longestQeStep, quadraticExponential } from './quadratic-exponential.js';
import { chiSquareTransition, cir, quadraticExponentialTransition } from './square-root.js';
import { varianceGamma } from './variance-gamma.js';

export const schemeSchema = z.enum(['exact', 'euler', 'milstein', 'qe', 'hybrid']);
export type SchemeName = z.infer<typeof schemeSchema>;

export interface Scheme {
  readonly name: SchemeName;
  readonly dynamics: Dynamics<unknown>;
  /** What the formulas depend on besides the name and the system. */
  readonly key?: string;
  /** In years. The scheme is undefined for longer steps. */
  readonly longestStep?: number;
  /** The snapshots' bridge is the model's own law between dates. */
  readonly exactBridge?: boolean;
  /** The power of the step in the bias, if it is known and the bias is large enough to extrapolate away. */
  readonly weakOrder?: number;
  /** Tables that the formulas read. */
  readonly values?: (grid: TimeGrid) => Record<string, number | ArrayLike<number>>;
}

type Discretise = (model: Model, system: System, dates?: number) => Omit<Scheme, 'name'> | undefined;

/** Models whose equations do not tell their whole law, so that only their own scheme can follow them. */
const NOT_DIFFUSIONS: readonly Model['type'][] = ['variance-gamma', 'rough-bergomi', 'fractional-brownian'];

export const hasLognormalJumps = ({ type }: Model): boolean => type === 'merton' || type === 'bates';
export const isDiffusion = ({ type }: Model): boolean => !NOT_DIFFUSIONS.includes(type);

const exact: Discretise = (model, system, dates) => {
  const { spot, asset } = system;
  switch (model.type) {
    case 'cev':
      return { dynamics: cev(spot), values: gammaValues };
    case 'variance-gamma':
      return { dynamics: varianceGamma(spot), values: gammaValues };
    case 'cir': {
      const isAboveOneDegree = 4 * model.kappa * model.theta > model.volatility ** 2;
      const dynamics = cir(asset.initial, chiSquareTransition(isAboveOneDegree));
      return { dynamics, values: gammaValues, key: `${isAboveOneDegree}` };
    }
    case 'fractional-brownian': {
      const capacity = fractionalCapacity(dates);
      const dynamics = fractionalBrownian(asset.initial, capacity);
      return {
        dynamics,
        values: (grid) => fractionalValues(model.hurst, grid, capacity),
        key: `${capacity}`,
      };
    }
    default: {
      if (!isDiffusion(model)) return undefined;
      const stepped = euler(system);
      const dynamics = stepped.exact ? stepped : linear(system);
      return dynamics && { dynamics, exactBridge: stepped.exact };
    }
  }
};

/** In order of preference. A scheme that does not suit a model gives `undefined`. */
const SCHEMES: Record<SchemeName, Discretise> = {
  exact,
  qe(model, { asset }) {
    if (model.type === 'cir') return { dynamics: cir(asset.initial, quadraticExponentialTransition) };
    if (model.type !== 'heston' && model.type !== 'bates') return undefined;
    return { dynamics: quadraticExponential(), longestStep: longestQeStep(model) };
  },
  hybrid: (model, { spot }) =>
    model.type === 'rough-bergomi'
      ? {
          dynamics: hybrid(model, spot),
          values: (grid) => hybridValues(model, grid),
          weakOrder: hybridOrder(model),
        }
      : undefined,
  euler: (model, system) => (isDiffusion(model) ? { dynamics: euler(system), exactBridge: true } : undefined),
  milstein: (model, system) =>
    isDiffusion(model) && !milsteinObstacle(system)
      ? { dynamics: euler(system, { milstein: true }), exactBridge: true }
      : undefined,
};

export function schemeFor(model: Model, system: System, wanted?: SchemeName, dates?: number): Scheme {
  const names = Object.keys(SCHEMES) as SchemeName[];
  for (const name of wanted ? [wanted] : names) {
    const scheme = SCHEMES[name](model, system, dates);
    if (!scheme) continue;
    if (!hasLognormalJumps(model)) return { name, ...scheme };
    return { name, ...scheme, dynamics: withLognormalJumps(scheme.dynamics), exactBridge: false };
  }
  const choices = names.filter((name) => SCHEMES[name](model, system)).map((name) => `"${name}"`);
  const obstacle = wanted === 'milstein' && milsteinObstacle(system);
  const reason = obstacle ? ` Milstein's scheme does not apply, because ${obstacle}.` : '';
  const message = `scheme must be ${choices.join(' or ')} for this ${model.type} model, got "${wanted}".${reason}`;
  throw new InputError(message, { field: 'scheme' });
}
