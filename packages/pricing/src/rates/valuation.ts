// Runs the kernel of one group of rows, with as many nodes as G2++'s quadrature needs.
import { run, type RunOptions, type Runtime } from '@kolmo/kernel';
import { gaussHermite, type QuadratureRule } from '@kolmo/math';
import { modelValues, structureCache } from '@kolmo/sde/engine';
import { CURVE_SHIFT, kernelOf, type Shape } from './kernels.js';
import { isQuote, type RateModel } from './models.js';
import type { Group } from './rows.js';

export const MOST_NODES = 128;
const FEWEST_NODES = 4;
/** Nodes are doubled until no price, per unit of notional, moves by more than this. */
const TOLERANCE = 1e-11;

export type Wanted = Pick<Shape, 'parameters' | 'rho' | 'gamma'>;

export interface GroupValues {
  /** Per unit of notional: `price`, the derivatives wanted, and `error` if the nodes were chosen. */
  readonly outputs: Readonly<Record<string, Float64Array>>;
  readonly runtime: Runtime;
}

const PRICES_ONLY: Wanted = { parameters: [], rho: false, gamma: false };
const rules = /* @__PURE__ */ structureCache<QuadratureRule>();

export async function valueGroup(
  { size, owners, columns }: Group,
  model: RateModel<number | readonly number[]>,
  { wanted, nodes }: { wanted: Wanted; nodes: number | undefined },
  options: RunOptions,
): Promise<GroupValues> {
  const { type } = model;
  const rows = owners.length;
  const parameters = { [CURVE_SHIFT]: 0, 'model.shift': 0 };
  let volatility: number | Float64Array = 0;
  if (isQuote(model)) {
    const given = model.volatility;
    volatility = Float64Array.from(owners, (owner) => (typeof given === 'number' ? given : given[owner]));
    if (model.type === 'black') parameters['model.shift'] = model.shift ?? 0;
  } else Object.assign(parameters, modelValues(model));
  const call = { rows, parameters, columns: { ...columns, volatility } };
  if (type !== 'g2' || size === 0)
    return run(kernelOf({ type, size, ...wanted, mostNodes: 0 }), call, options);

  const hasDerivatives = wanted.parameters.length > 0 || wanted.rho || wanted.gamma;
  const withNodes = (nodeCount: number, outputs: Wanted): Promise<GroupValues> => {
    // Derivatives keep a tape of the nodes, which a bound must size.
    const isTaped = outputs === wanted && hasDerivatives;
    const mostNodes = isTaped ? Math.max(2 ** Math.ceil(Math.log2(nodeCount)), 2 * FEWEST_NODES) : MOST_NODES;
    const rule = rules(`${nodeCount}`, () => gaussHermite(nodeCount));
    const kernel = kernelOf({ type, size, ...outputs, mostNodes });
    return run(kernel, { ...call, parameters: { ...parameters, ...rule, nodeCount } }, options);
  };
  if (nodes !== undefined) return withNodes(nodes, wanted);

  let coarse = await withNodes(FEWEST_NODES, PRICES_ONLY);
  for (let count = 2 * FEWEST_NODES; ; count *= 2) {
    const [fine, before] = [await withNodes(count, PRICES_ONLY), coarse.outputs.price];
    const error = fine.outputs.price.map((price, row) => Math.abs(price - before[row]));
    coarse = fine;
    if (count < MOST_NODES && error.some((gap) => gap > TOLERANCE)) continue;
    const { outputs, runtime } = hasDerivatives ? await withNodes(count, wanted) : fine;
    return { outputs: { ...outputs, error }, runtime };
  }
}
