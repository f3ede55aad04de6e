import { add, ge, lookup, max, min, mul, parameter, select, stopGradient, sub, toInt } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import * as z from 'zod';
import { timesSchema } from '../grid.js';
import { parseFormula } from '../system.js';
import type { Derived, Equations, ModelEquations } from './equations.js';
import { parametersSchema } from './fields.js';

/** `values[i][j]` holds at `times[i]` and `spots[j]`. Between them it is bilinear, and beyond them flat. */
export interface VolatilityGrid {
  readonly times: readonly number[];
  readonly spots: readonly number[];
  readonly values: readonly (readonly number[])[];
}

/** dS = (r - q) S dt + volatility(S, t) S dW */
export interface LocalVolatilityModel {
  readonly type: 'local-volatility';
  /** A formula in `S`, `t`, `spot`, `r`, `q` and the parameters, or a grid. */
  readonly volatility: string | VolatilityGrid;
  readonly parameters?: Equations['parameters'];
}

const MOST_NODES = 2000;
const TAKEN = ['S', 't', 'spot', 'r', 'q', 'correlation'];

const gridSchema = z
  .strictObject({
    times: timesSchema.max(MOST_NODES),
    spots: z.array(z.number().nonnegative()).min(1).max(MOST_NODES),
    values: z.array(z.array(z.number().nonnegative().max(5))),
  })
  .superRefine(({ times, spots, values }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const low = spots.findIndex((spot, j) => j > 0 && spot <= spots[j - 1]);
    if (low > 0) refuse(['spots', low], `must be above the spot before it (${spots[low - 1]})`);
    const odd = values.findIndex((row) => row.length !== spots.length);
    if (values.length !== times.length) {
      refuse(['values'], `must have one row for each of the ${times.length} times, got ${values.length}`);
    } else if (odd >= 0) {
      const message = `must have one entry for each of the ${spots.length} spots, got ${values[odd].length}`;
      refuse(['values', odd], message);
    }
  });

export const localVolatilitySchema = z.strictObject({
  type: z.literal('local-volatility'),
  volatility: z.union([z.string(), gridSchema]),
  parameters: parametersSchema
    .refine(
      (parameters) => !TAKEN.some((name) => Object.hasOwn(parameters, name)),
      `must not use the names ${TAKEN.join(', ')}, which are taken`,
    )
    .optional(),
});

const halvings = (nodes: readonly number[]): number => Math.ceil(Math.log2(nodes.length));

/** The last node at or below x, or else the first, and how far x is from it towards the next. */
function locate(axis: string, depth: number, x: Expr): { node: Expr; share: Expr } {
  // The result is continuous in x, so the search is no jump to a derivative.
  const fixed = stopGradient(x);
  let node = toInt(0);
  for (let level = depth - 1; level >= 0; level--) {
    const further = add(node, 2 ** level);
    node = select(ge(fixed, lookup(`${axis}.nodes`, further)), further, node);
  }
  node = min(node, toInt(parameter(`${axis}.last`)));
  return { node, share: max(mul(sub(x, lookup(`${axis}.nodes`, node)), lookup(`${axis}.slopes`, node)), 0) };
}

/** The slope after the last node is 0, which makes the surface flat from there on. */
const axisValues = (axis: string, nodes: readonly number[]): Derived['values'] => ({
  [`${axis}.nodes`]: nodes,
  [`${axis}.slopes`]: nodes.map((node, j) => 1 / ((nodes[j + 1] ?? Infinity) - node)),
  [`${axis}.last`]: nodes.length - 1,
});

function interpolated({ times, spots, values }: VolatilityGrid): Derived {
  const depths = [halvings(times), halvings(spots)];
  return {
    key: depths.join(),
    values: {
      ...axisValues('surface.times', times),
      ...axisValues('surface.spots', spots),
      'surface.values': values.flat(),
    },
    formulas({ S, t }) {
      const [time, spot] = [locate('surface.times', depths[0], t), locate('surface.spots', depths[1], S)];
      const width = add(toInt(parameter('surface.spots.last')), 1);
      const between = (low: Expr, high: Expr, share: Expr): Expr => add(low, mul(share, sub(high, low)));
      const [early, late] = [0, 1].map((later) => {
        const at = add(mul(add(time.node, later), width), spot.node);
        return between(lookup('surface.values', at), lookup('surface.values', add(at, 1)), spot.share);
      });
      return { localVolatility: between(early, late, time.share) };
    },
  };
}

/** A volatility that grows without bound near zero takes some paths there, and must stay finite on them. */
const LEAST_PRICE = 1e-12;

export function localVolatilityEquations({ volatility, parameters }: LocalVolatilityModel): ModelEquations {
  const typed = (text: string): Derived => ({
    key: text,
    values: {},
    formulas: (scope) => ({
      localVolatility: parseFormula(text, { ...scope, S: max(scope.S, LEAST_PRICE) }, 'model.volatility'),
    }),
  });
  return {
    parameters,
    derived: typeof volatility === 'string' ? typed(volatility) : interpolated(volatility),
    state: { S: 'spot' },
    drift: { S: '(r - q) * S' },
    diffusion: { S: 'S * localVolatility' },
  };
}
