// Training paths of a model that carries its whole past. Only what a policy can see is kept of each date.
import { add, broadcast, column, defineKernel, iota, loop, mul, run, scatter } from '@kolmo/kernel';
import { seedParameters, toInt, toReal, type Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { type Chain, familyOf, type State } from '../paths/chain.js';
import { checkStorage, columnsOf, date, stateFrom, stateInColumns } from '../paths/states.js';
import type { Trails } from './trails.js';
import type { Work } from '../work.js';

const ROWS_A_RUN = 2048;

const layouts = /* @__PURE__ */ structureCache<Readonly<Record<string, number>>>();
const kernels = /* @__PURE__ */ structureCache<Kernel<string, never>>();

/** The widths of the state's columns that a scene reads. */
function visibleColumns(chain: Chain): Readonly<Record<string, number>> {
  return layouts(chain.key, () => {
    const { variables, discount } = chain.sceneOf(stateInColumns(chain), date());
    const { nodes } = defineKernel({
      outputs: Object.fromEntries([...Object.values(variables), discount].entries()),
    });
    const read = new Set(nodes.map(({ name }) => name));
    const visible = Object.entries(columnsOf(chain, chain.today())).filter(([name]) => read.has(name));
    return Object.fromEntries(visible.map(([name, { length }]) => [name, length || 1]));
  });
}

/** The numbers kept for one path and date: its own, and its mirror image's. */
export const recordedWidth = (chain: Chain): number =>
  2 * Object.values(visibleColumns(chain)).reduce((total, width) => total + width, 0);

const tracksOf = (chain: Chain): { name: string; twin: number; width: number; track: string }[] =>
  Object.entries(visibleColumns(chain)).flatMap(([name, width]) =>
    ['next', 'mirror'].map((side, twin) => ({ name, twin, width, track: `${side} ${name}` })),
  );

function recorder(chain: Chain): Kernel<string, never> {
  const tracks = tracksOf(chain);
  const journey = chain.journey(toInt(0));
  const { records } = loop({
    count: chain.dates,
    state: {
      state: chain.today(),
      noise: journey.noise,
      records: tracks.map(({ width }) => broadcast(0, chain.dates * width)),
    },
    step(before, k) {
      const { states, noise } = journey.advance([before.state, before.state], before.noise, k);
      const written = tracks.map(({ name, twin, width }, track) => {
        const value = broadcast(toReal(columnsOf(chain, states[twin])[name]), width);
        return scatter(before.records[track], add(mul(k, width), iota(width)), value);
      });
      return { state: states[0], noise, records: written };
    },
  });
  return defineKernel({ outputs: Object.fromEntries(tracks.map(({ track }, k) => [track, records[k]])) });
}

export async function recordedTrails(chain: Chain, count: number, { seed, options }: Work): Promise<Trails> {
  const { dates } = chain;
  checkStorage(count, dates * recordedWidth(chain));
  const tracks = tracksOf(chain);
  const kernel = kernels(`${dates} ${chain.key}`, () => recorder(chain));
  const parameters = { ...chain.values, ...seedParameters(seed), ...familyOf('training') };
  const byDate = Array.from({ length: dates }, () =>
    Object.fromEntries(tracks.map(({ track, width }) => [track, new Float64Array(count * width)])),
  );
  for (let firstRow = 0; firstRow < count; firstRow += ROWS_A_RUN) {
    const rows = Math.min(ROWS_A_RUN, count - firstRow);
    const { outputs } = await run(kernel, { firstRow, rows, parameters }, options);
    for (const { track, width } of tracks) {
      byDate.forEach(({ [track]: to }, k) => {
        const from = outputs[track];
        for (let row = 0, at = firstRow * width; row < rows; row++) {
          for (let i = 0; i < width; i++) to[at++] = from[(row * dates + k) * width + i];
        }
      });
    }
  }
  const stateIn = (side: string): State =>
    stateFrom(chain, (name, length) => column(`${side} ${name}`, length || undefined));
  const present = (k: number): Record<string, Float64Array> =>
    Object.fromEntries(
      Object.keys(visibleColumns(chain)).map((name) => [`now ${name}`, byDate[k][`next ${name}`]]),
    );
  return {
    key: 'recorded',
    formulas: () => ({ now: stateIn('now'), next: stateIn('next'), mirror: stateIn('mirror'), kept: {} }),
    call: (k) => ({ parameters: {}, columns: { ...present(k), ...byDate[k + 1] } }),
  };
}
