// Runs the kernel of one group of rows, with as many nodes as G2++'s quadrature needs.
import { run, type RunOptions, type Runtime } from '@kolmo/kernel';
import { gaussHermite, type QuadratureRule } from '@kolmo/math';
import { modelValues, structureCache } from '@kolmo/sde/engine';
import { CURVE_SHIFT, kernelOf, type Shape } from './kernels.js';
import { isQuote, type RateModel } from './models.js';
import { type Group, rowsOf } from './rows.js';

/** Each count is tried in turn, until a price moves by no more than `TOLERANCE` per unit of notional. */
const NODE_COUNTS = [4, 8, 16, 32, 256, 1024, 4096];
const TOLERANCE = 1e-11;
export const MOST_NODES = 4096;
/** More are needed only near a kink, which evenly spaced nodes resolve sooner. */
const MOST_HERMITE_NODES = 128;
/** The even nodes reach this many deviations. */
const REACH = 24;

export type Wanted = Pick<Shape, 'parameters' | 'rho' | 'gamma'>;
type Model = RateModel<number | readonly number[]>;

export interface GroupValues {
  /** Per unit of notional: `price`, the derivatives wanted, and `error` if the nodes were chosen. */
  readonly outputs: Readonly<Record<string, Float64Array>>;
  readonly runtime: Runtime;
}

export const PRICES_ONLY: Wanted = { parameters: [], rho: false, gamma: false };
const hasDerivatives = ({ parameters, rho, gamma }: Wanted): boolean => parameters.length > 0 || rho || gamma;

const rules = /* @__PURE__ */ structureCache<QuadratureRule>();

function normalRule(count: number): QuadratureRule {
  if (count <= MOST_HERMITE_NODES) return gaussHermite(count);
  const spacing = (2 * REACH) / count;
  const nodes = Float64Array.from({ length: count }, (_, k) => (k + 0.5) * spacing - REACH);
  return { nodes, weights: nodes.map((z) => (spacing * Math.exp(-0.5 * z * z)) / Math.sqrt(2 * Math.PI)) };
}

export const quadratureValues = (nodeCount: number): Record<string, number | Float64Array> => ({
  nodeCount,
  ...rules(`${nodeCount}`, () => normalRule(nodeCount)),
});

/** Derivatives keep a tape of the nodes, which a bound must size. */
export const tapeFor = (nodeCount: number, isDifferentiated: boolean): number =>
  isDifferentiated ? [8, 32, MOST_NODES].find((most) => most >= nodeCount)! : MOST_NODES;

/** `nodeCount` is 0 where there is no quadrature. */
function runGroup(
  group: Group,
  model: Model,
  wanted: Wanted,
  nodeCount: number,
  options: RunOptions,
): Promise<GroupValues> {
  const { size, owners } = group;
  const parameters: Record<string, number | ArrayLike<number>> = { [CURVE_SHIFT]: 0, nodeCount };
  const columns = { ...group.columns };
  if (isQuote(model)) {
    const { volatility: given } = model;
    columns.volatility = Float64Array.from(owners, (owner) =>
      typeof given === 'number' ? given : given[owner],
    );
    if (model.type === 'black') parameters['model.shift'] = model.shift ?? 0;
  } else Object.assign(parameters, modelValues(model));
  if (nodeCount > 0) Object.assign(parameters, quadratureValues(nodeCount));
  const mostNodes = tapeFor(nodeCount, hasDerivatives(wanted));
  Object.assign(parameters, group.later);
  const kernel = kernelOf({ type: model.type, size, ...wanted, mostNodes, isLater: !!group.later });
  return run(kernel, { rows: owners.length, parameters, columns }, options);
}

export async function valueGroup(
  group: Group,
  model: Model,
  { wanted, nodes }: { wanted: Wanted; nodes: number | undefined },
  options: RunOptions,
): Promise<GroupValues> {
  if (model.type !== 'g2' || group.size === 0) return runGroup(group, model, wanted, 0, options);
  if (nodes !== undefined) return runGroup(group, model, wanted, nodes, options);

  /** Only the rows that have not settled go on to more nodes. */
  async function refine(part: Group, coarse: ArrayLike<number>, level: number): Promise<GroupValues> {
    const { outputs: found, runtime } = await runGroup(part, model, wanted, NODE_COUNTS[level], options);
    const error = found.price.map((price, row) => Math.abs(price - coarse[row]));
    const outputs: GroupValues['outputs'] = { ...found, error };
    const open = [...error.keys()].filter((row) => error[row] > TOLERANCE);
    if (open.length === 0 || level === NODE_COUNTS.length - 1) return { outputs, runtime };
    const finer = await refine(
      rowsOf(part, open),
      open.map((row) => found.price[row]),
      level + 1,
    );
    for (const [name, values] of Object.entries(finer.outputs)) {
      open.forEach((row, k) => (outputs[name][row] = values[k]));
    }
    return { outputs, runtime };
  }
  const { outputs } = await runGroup(group, model, PRICES_ONLY, NODE_COUNTS[0], options);
  return refine(group, outputs.price, 1);
}
