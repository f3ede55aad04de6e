import { add, eq, gt, intParameter, lookup, loop, max, min, mul, toInt } from '@kolmo/kernel';
import type { Expr, Mapped, Value } from '@kolmo/kernel';
import { type Snapshot, toFormulas } from './dynamics.js';
import type { TimeGrid } from './grid.js';
import { type NoiseSource, pseudoRandom } from './noise.js';
import type { Process } from './process.js';

export interface ObservationDate {
  /** Counts the dates from 0. */
  readonly index: Expr;
  readonly time: Expr;
  /** Only in a market with cash dividends. */
  readonly dividend?: {
    readonly isExDate: Expr;
    /** False on a date that was added for its dividend alone. It has the `index` of the next date. */
    readonly isObserved: Expr;
    /** The path just before the price falls. */
    readonly before: Snapshot;
  };
}

/** Follows a path from date to date, remembering only its own state. */
export interface Observer<State> {
  start(today: Snapshot): State;
  observe(state: Mapped<State>, snapshot: Snapshot, date: ObservationDate): Mapped<State, Value>;
}

/** The most dates, and steps between two dates, that a kernel can take. Reverse derivatives need them. */
export interface Capacity {
  readonly dates: number;
  readonly steps: number;
}

export interface WalkOptions {
  readonly noise?: NoiseSource;
  readonly capacity?: Capacity | undefined;
}

const roomFor = (count: number): number => 2 ** Math.ceil(Math.log2(count));

/** Rounded up to powers of two, so that grids of about one size share a kernel. */
export function capacityFor({ dates, steps }: TimeGrid): Capacity {
  return { dates: roomFor(dates.length), steps: roomFor(steps.reduce((a, b) => Math.max(a, b))) };
}

function goExDividend(
  dynamics: Process['dynamics'],
  path: Mapped<unknown>,
  date: ObservationDate,
): { path: Mapped<unknown>; date: ObservationDate } {
  if (!dynamics.payDividend) return { path, date };
  const [exDate, isAdded, observed] = ['exDates', 'isAdded', 'observed'].map((name) =>
    lookup(`grid.${name}`, date.index),
  );
  const dividend = { isExDate: gt(exDate, 0), isObserved: eq(isAdded, 0), before: dynamics.observe(path) };
  return {
    path: toFormulas(dynamics.payDividend(path, exDate)),
    date: { index: toInt(observed), time: date.time, dividend },
  };
}

/** A path between two dates of the grid, with the state of its noise. */
export type Walker<Path = unknown> = { path: Path; noise: unknown; dateNoise: unknown };

export interface Stepper {
  /** Today's. Replace its `path` to start from another state. */
  readonly start: Walker;
  /** Moves on to the grid's date number `index` from the date before it. */
  advance(walker: Mapped<Walker>, index: Expr): { walker: Mapped<Walker>; date: ObservationDate };
}

export function stepperOf(
  { dynamics, rates, exact }: Pick<Process, 'dynamics' | 'rates' | 'exact'>,
  { noise = pseudoRandom, capacity }: WalkOptions = {},
): Stepper {
  const stepNoise = noise(dynamics.factors, 'steps');
  const dateNoise = dynamics.dateFactors > 0 ? noise(dynamics.dateFactors, 'dates') : undefined;
  type Moving = { path: Mapped<unknown>; noise: Mapped<unknown> };
  return {
    start: { path: dynamics.initial, noise: stepNoise.initial, dateNoise: dateNoise?.initial ?? {} },
    advance({ dateNoise: dateState, ...before }, index) {
      const [start, time] = [lookup('grid.times', index), lookup('grid.times', add(index, 1))];
      const dt = lookup('grid.dt', index);
      const takeStep = (moving: Moving, number: Expr, within: Value): Moving => {
        const drawn = stepNoise.draw(moving.noise, number);
        const step = { number, time: add(start, mul(add(within, 0.5), dt)), dt, ...rates.at(number) };
        return { path: dynamics.step(moving.path, step, drawn.normals), noise: drawn.state };
      };
      const count = toInt(lookup('grid.steps', index));
      const firstStep = toInt(lookup('grid.firstStep', index));
      const moving = exact
        ? takeStep(before, index, 0)
        : loop({
            count: capacity ? min(max(count, 0), capacity.steps) : count,
            state: before,
            step: (inner, within) => takeStep(inner, add(firstStep, within), within),
          });

      const drawn = dateNoise?.draw(dateState, index);
      const arrived = toFormulas(
        drawn ? dynamics.arrive!(moving.path, { start, end: time, dt }, drawn.normals) : moving.path,
      );
      const { path, date } = goExDividend(dynamics, arrived, { index, time });
      return { walker: { path, noise: moving.noise, dateNoise: drawn?.state ?? {} }, date };
    },
  };
}

/**
 * The formulas of one path: the observer's state and the snapshot at the last date. The grid is a run-time
 * input, so run them with `process.values(grid)`, and with `seedParameters` for the default noise.
 */
export function walk<State>(
  process: Process,
  observer: Observer<State>,
  options: WalkOptions = {},
): { state: Mapped<State>; last: Snapshot } {
  const { dynamics } = process;
  const { capacity } = options;
  const stepper = stepperOf(process, options);
  const today = dynamics.observe(toFormulas(dynamics.initial));
  const end = loop({
    count: intParameter('grid.dates', capacity && { max: capacity.dates }),
    state: { walker: stepper.start, observed: observer.start(today) as unknown },
    step(state, index) {
      const { walker, date } = stepper.advance(state.walker, index);
      const snapshot = dynamics.observe(walker.path);
      return { walker, observed: observer.observe(state.observed as Mapped<State>, snapshot, date) };
    },
  });
  return { state: end.observed as Mapped<State>, last: dynamics.observe(end.walker.path) };
}
