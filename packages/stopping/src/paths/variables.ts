// The variables of many paths by name, each row by row.
import { column, defineKernel, type Call, type Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { distinctVariables } from '../regression/inputs.js';
import type { Chain } from './chain.js';
import { columnsOf, DATE, date, stateInColumns, type States } from './states.js';

export type Variables = Readonly<Record<string, Float64Array>>;

const kernels = /* @__PURE__ */ structureCache<Kernel<string, never>>();

/** Each variable's length, which is 0 for a number. */
export const lengthsOf = (chain: Chain): Record<string, number> =>
  Object.fromEntries(
    distinctVariables(chain.sceneOf(chain.today(), date()).variables).map(([name, { length }]) => [
      name,
      length,
    ]),
  );

/** The run whose outputs are the variables of some states. */
export function variablesRun(
  chain: Chain,
  { count, columns }: States,
  k: number,
): [Kernel<string, never>, Call] {
  const kernel = kernels(`read ${chain.key}`, () => {
    const { variables } = chain.sceneOf(stateInColumns(chain), date());
    return defineKernel({ outputs: Object.fromEntries(distinctVariables(variables)) });
  });
  return [kernel, { rows: count, parameters: { ...chain.values, [DATE]: k }, columns }];
}

/** The run whose outputs are the columns of some states with new values for some variables. */
export function movingRun(
  chain: Chain,
  { count, columns }: States,
  values: Variables,
): [Kernel<string, never>, Call] {
  const names = Object.keys(values);
  const kernel = kernels(`move ${names.join()} ${chain.key}`, () => {
    const lengths = lengthsOf(chain);
    const given = Object.fromEntries(
      names.map((name) => [name, column(`to.${name}`, lengths[name] || undefined)]),
    );
    return defineKernel({ outputs: columnsOf(chain, chain.moved(stateInColumns(chain), given)) });
  });
  const moved = Object.fromEntries(names.map((name) => [`to.${name}`, values[name]]));
  return [kernel, { rows: count, parameters: chain.values, columns: { ...columns, ...moved } }];
}
