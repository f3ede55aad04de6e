// States of many paths in arrays.
import {
  add,
  column,
  defineKernel,
  flatten,
  InputError,
  intParameter,
  iota,
  lookup,
  mul,
  run,
} from '@kolmo/kernel';
import { seedParameters, shapedLike, toInt, type Call, type Expr, type Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import type { Work } from '../work.js';
import { type Chain, familyOf, type State, type Use } from './chain.js';

/** The parts of the state that matter, each row by row. */
export interface States {
  readonly count: number;
  readonly columns: Readonly<Record<string, Float64Array>>;
}

export const DATE = 'chain.date';
export const date = (): Expr => intParameter(DATE);

const nameOf = (leaf: number): string => `state.${leaf}`;
const typed = (value: Expr, like: Expr): Expr => (like.type === 'int' ? toInt(value) : value);

const layouts = /* @__PURE__ */ structureCache<readonly number[]>();
const kernels = /* @__PURE__ */ structureCache<Kernel<string, never>>();

/** A scheme also tracks sums for barriers and control variates. Only the leaves that a scene comes to read count. */
function liveLeaves(chain: Chain): readonly number[] {
  return layouts(chain.key, () => {
    const today = chain.today();
    const leaves = flatten(today).map((leaf, k) => typed(column(nameOf(k), leaf.length || undefined), leaf));
    const state = shapedLike(today, leaves);
    const journey = chain.journey(date());
    const next = flatten(journey.advance([state], journey.noise as never, date()).states[0], today);
    const { variables, discount } = chain.sceneOf(state, date());
    for (let live: number[] = []; ;) {
      const roots = [...Object.values(variables), discount, ...live.map((k) => next[k])];
      const { nodes } = defineKernel({ outputs: Object.fromEntries(roots.entries()) });
      const read = new Set(nodes.map(({ name }) => name));
      const found = [...leaves.keys()].filter((k) => read.has(nameOf(k)));
      if (found.length === live.length) return live;
      live = found;
    }
  });
}

export function stateFrom(chain: Chain, read: (name: string, length: number) => Expr): State {
  const today = chain.today();
  const leaves = flatten(today);
  for (const k of liveLeaves(chain)) leaves[k] = typed(read(nameOf(k), leaves[k].length), leaves[k]);
  return shapedLike(today, leaves);
}

/** The row's own state, from `States.columns` given as columns. */
export const stateInColumns = (chain: Chain): State =>
  stateFrom(chain, (name, length) => column(name, length || undefined));

/** State number `position`, from `States.columns` given as parameters. */
export const stateInTables = (chain: Chain, position: Expr): State =>
  stateFrom(chain, (name, length) =>
    lookup(name, length ? add(mul(position, length), iota(length)) : position),
  );

/** The outputs that make `States.columns`. */
export function columnsOf(chain: Chain, state: State): Record<string, Expr> {
  const leaves = flatten(state, chain.today());
  return Object.fromEntries(liveLeaves(chain).map((k) => [nameOf(k), leaves[k]]));
}

/** How many numbers a state takes. */
export const widthOf = (chain: Chain): number =>
  Object.values(columnsOf(chain, chain.today())).reduce((total, { length }) => total + (length || 1), 0);

/** The chosen rows of a table that has `count`. */
export function rowsOf({ count, columns }: States, rows: ArrayLike<number>): States {
  const picked = Object.entries(columns).map(([name, all]) => {
    const width = all.length / count;
    const values = new Float64Array(rows.length * width);
    for (let k = 0; k < rows.length; k++) {
      for (let i = 0; i < width; i++) values[k * width + i] = all[rows[k] * width + i];
    }
    return [name, values];
  });
  return { count: rows.length, columns: Object.fromEntries(picked) };
}

/** The states on `date()` of paths that were in `before` a date earlier, each date with noise of its own. */
export function stepFrom(chain: Chain, before: readonly State[], to: Expr = date()): State[] {
  const journey = chain.journey(to);
  return journey.advance(before, journey.noise as never, to).states;
}

interface Paths {
  readonly count: number;
  readonly use: Use;
}

/** The run that takes paths to date k, whose noise is that of round k. */
export function stepRun(
  chain: Chain,
  { count, use, seed }: Paths & { seed: number },
  k: number,
  before: States | undefined,
): [Kernel<string, never>, Call] {
  const kernel = kernels(`${k === 0} ${chain.key}`, () => {
    const [state] = stepFrom(chain, [k === 0 ? chain.today() : stateInColumns(chain)]);
    return defineKernel({ outputs: columnsOf(chain, state) });
  });
  const parameters = { ...chain.values, ...seedParameters(seed), ...familyOf(use, k), [DATE]: k };
  return [kernel, { rows: count, parameters, columns: before?.columns }];
}

/** The states of `count` paths on each of the first `dates` dates. */
export async function simulateStates(
  chain: Chain,
  { dates = chain.dates, ...paths }: Paths & { dates?: number },
  { seed, options }: Work,
): Promise<States[]> {
  checkStorage(paths.count, dates * widthOf(chain));
  const all: States[] = [];
  for (let k = 0; k < dates; k++) {
    const { outputs } = await run(...stepRun(chain, { ...paths, seed }, k, all[k - 1]), options);
    all.push({ count: paths.count, columns: outputs });
  }
  return all;
}

/** Two gigabytes. */
const MOST_STORED = 2 ** 28;

export function checkStorage(paths: number, perPath: number): void {
  if (paths * perPath <= MOST_STORED) return;
  const message = `At most ${Math.floor(MOST_STORED / perPath)} paths of this problem can be kept, at ${perPath} numbers each, and the settings ask for ${paths}. Lower trainingPaths, outerPaths or design.count.`;
  throw new InputError(message, { field: 'trainingPaths' });
}
