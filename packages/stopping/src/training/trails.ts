// Training paths, visited from the last date back.
import { add, broadcast, column, drawNormals, gather, lookup, mul } from '@kolmo/kernel';
import { drawNormalPair, parameter, randomStream, sqrt, stack, sub, toInt, type Expr } from '@kolmo/kernel';
import { type KernelValues, toFormulas } from '@kolmo/sde/engine';
import { type Chain, family, familyOf, type State } from '../paths/chain.js';
import { checkStorage, date, simulateStates, stateInColumns, stepFrom, widthOf } from '../paths/states.js';
import type { Work } from '../work.js';
import { recordedTrails, recordedWidth } from './recorded.js';

type Arrays = Readonly<Record<string, Float64Array>>;

export interface Trails {
  readonly key: string;
  /** A row's states on `date()` and the next date, where it also has a mirror image, and what it must keep. */
  formulas(): { now: State; next: State; mirror: State; kept: Record<string, Expr> };
  /** For the run on a date, given the outputs of the run on the date after it. */
  call(date: number, later: Arrays | undefined): { parameters: KernelValues; columns: Arrays };
}

/** Keeps each date's states, and takes the step to the next date again with the same noise. */
async function storedTrails(chain: Chain, count: number, work: Work): Promise<Trails> {
  const states = await simulateStates(chain, { count, use: 'training', dates: chain.dates - 1 }, work);
  return {
    key: 'stored',
    formulas() {
      const now = stateInColumns(chain);
      const [next, mirror] = stepFrom(chain, [now, now], add(date(), 1));
      return { now, next, mirror, kept: {} };
    },
    call: (k) => ({ parameters: familyOf('training', k + 1), columns: states[k].columns }),
  };
}

/**
 * Where the state is a function of the Brownian motion alone, a bridge draws each date from the one after it, and
 * nothing else is kept. `bridge.later` is the motion over its deviation, so it is standard normal on every date.
 */
function bridgedTrails(chain: Chain, count: number): Trails {
  const { process, times } = chain.problem;
  const { dynamics, rates } = process;
  const { factors } = dynamics;
  checkStorage(count, 2 * factors);
  const stateAt = (k: Expr, normals: Expr): State => {
    const dt = lookup('chain.times', k);
    const step = { number: toInt(0), time: mul(0.5, dt), dt, ...rates.at(toInt(0)) };
    return { path: toFormulas(dynamics.step(chain.today().path, step, normals)), memory: {} };
  };
  const draw = (substream: number): Expr => {
    const stream = randomStream({ stream: family(), substream });
    return factors === 1 ? stack([drawNormalPair(stream)[0][0]]) : drawNormals(stream, factors)[0];
  };
  return {
    key: 'bridged',
    formulas() {
      const later = factors === 1 ? stack([column('bridge.later')]) : column('bridge.later', factors);
      const pull = parameter('bridge.pull');
      const now = add(mul(pull, later), mul(sqrt(sub(1, mul(pull, pull))), draw(0)));
      return {
        now: stateAt(date(), now),
        next: stateAt(add(date(), 1), later),
        mirror: stateAt(add(date(), 1), sub(mul(2, pull, now), later)),
        kept: { 'bridge.later': factors === 1 ? gather(now, 0) : broadcast(now, factors) },
      };
    },
    call: (k, later) => ({
      parameters: {
        ...familyOf('training', k),
        'bridge.pull': later ? Math.sqrt(times[k] / times[k + 1]) : 0,
      },
      columns: { 'bridge.later': later?.['bridge.later'] ?? new Float64Array(count * factors) },
    }),
  };
}

export const isBridged = ({ problem: { process, memory }, isDirect }: Chain): boolean =>
  process.exactBridge && !!process.dynamics.brownian && !process.market.dividends && !memory && isDirect;

const isRecorded = (chain: Chain): boolean => 2 * recordedWidth(chain) < widthOf(chain);

/** How many numbers the trails keep of each path. */
export function storedPerPath(chain: Chain): number {
  if (isBridged(chain)) return 2 * widthOf(chain);
  return chain.dates * (isRecorded(chain) ? recordedWidth(chain) : widthOf(chain));
}

export async function trailsOf(chain: Chain, count: number, work: Work): Promise<Trails> {
  if (isBridged(chain)) return bridgedTrails(chain, count);
  return (isRecorded(chain) ? recordedTrails : storedTrails)(chain, count, work);
}
