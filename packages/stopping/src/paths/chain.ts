// A problem's paths as a Markov chain in formulas: from any state on one decision date to the next.
import { add, broadcast, eq, flatten, InputError, intParameter, lookup, loop, select } from '@kolmo/kernel';
import { column, shapedLike, sub, toInt, toReal, type Expr, type Mapped, type Value } from '@kolmo/kernel';
import { pseudoRandomIn, stepperOf, toFormulas } from '@kolmo/sde/engine';
import type { KernelValues, NoiseSource, ObservationDate, TimeGrid } from '@kolmo/sde/engine';
import type { DecisionProblem, Named, Scene } from '../problem.js';
import { datesOf } from './dates.js';
import { twinsOf } from './twins.js';

/** All that a path needs to go on. */
export type State = { readonly path: Mapped<unknown>; readonly memory: Named };

export interface PathScene extends Scene {
  /** Today's value, on this path, of 1 paid on this date. */
  readonly discount: Expr;
}

type Noise = { readonly noise: unknown; readonly dateNoise: unknown };

/** One path's random numbers, from some date on. */
export interface Journey {
  readonly noise: Noise;
  /** From the date before `date`, or from today. A second state takes the same noise with the other sign. */
  advance(
    states: readonly State[],
    noise: Mapped<Noise>,
    date: Expr,
  ): { states: State[]; noise: Mapped<Noise> };
}

/** What paths are for. Each use has random numbers of its own, as has each `round` of it. */
const USES = ['pilot', 'training', 'design', 'lower', 'outer', 'inner', 'selection'] as const;
export type Use = (typeof USES)[number];

export const familyOf = (use: Use, round = 0): KernelValues => ({
  'chain.family': 1 + USES.indexOf(use) + 8 * round,
});

export const family = (): Expr => intParameter('chain.family');

export const selectState = <T>(condition: Expr, ifTrue: unknown, ifFalse: T): Mapped<T> => {
  const chosen = flatten(ifTrue, ifFalse);
  return shapedLike(
    ifFalse,
    flatten(ifFalse).map((leaf, k) => (leaf === chosen[k] ? leaf : select(condition, chosen[k], leaf))),
  );
};

/** The scene of a date, given the variables' values. */
export function sceneOn(date: Expr, variables: Named): Scene {
  const isLast = eq(add(date, 1), intParameter('chain.dates'));
  return { date, time: lookup('chain.times', date), isLast, variables };
}

export class Chain {
  readonly problem: DecisionProblem;
  readonly grid: TimeGrid;
  /** Chains with one key have the same formulas. */
  readonly key: string;
  readonly values: KernelValues;
  /** The grid has no other dates than the decision dates. */
  readonly isDirect: boolean;

  /** `elapsed` brings each date that much nearer, with the steps between them as they were. */
  constructor(problem: DecisionProblem, elapsed?: (time: number) => number) {
    const { process, regimes, startRegime } = problem;
    if (
      !((problem.isGraded || Number.isInteger(startRegime)) && startRegime >= 0 && startRegime <= regimes - 1)
    ) {
      const message = `startRegime must be a whole number from 0 to ${regimes - 1}, got ${startRegime}.`;
      throw new InputError(message, { field: 'startRegime' });
    }
    const { grid, values } = datesOf(problem, elapsed);
    this.problem = problem;
    this.grid = grid;
    this.isDirect = grid.dates.length === problem.times.length;
    this.key = `${problem.key} ${regimes} ${this.isDirect} ${process.key}`;
    this.values = { ...process.values(grid), ...values, ...problem.values, 'chain.startRegime': startRegime };
  }

  get dates(): number {
    return this.problem.times.length;
  }

  today(): State {
    const path = toFormulas(this.problem.process.dynamics.initial);
    return { path, memory: toFormulas(this.problem.memory?.start(this.#variables(path)) ?? {}) as Named };
  }

  sceneOf({ path, memory }: State, date: Expr): PathScene {
    const { dynamics, rates } = this.problem.process;
    // Variables are told apart by their nodes, and one that remembers the price would be the price's own.
    const own = Object.entries(memory).map(([name, value]) => [name, { ...value }]);
    const scene = sceneOn(date, { ...this.#variables(path), ...Object.fromEntries(own) });
    const index = toInt(lookup('chain.observed', date));
    return { ...scene, discount: rates.discountTo(dynamics.observe(path), { index, time: scene.time }) };
  }

  /** A scene of which nothing is known, to see the form of formulas on. Today's has constants, which would fold. */
  anyScene(): Scene {
    const date = intParameter('any.date');
    const today = Object.entries(this.sceneOf(this.today(), date).variables);
    const unknowns = new Map(
      today.map(([name, value]) => [value, column(`any.${name}`, value.length || undefined)]),
    );
    return sceneOn(date, Object.fromEntries(today.map(([name, value]) => [name, unknowns.get(value)!])));
  }

  /** The state with new values for some of its variables. */
  moved({ path, memory }: State, variables: Readonly<Record<string, Value>>): State {
    const { dynamics, model, scheme } = this.problem.process;
    const [ofModel, ofMemory]: Record<string, Expr>[] = [{}, { ...memory }];
    for (const [name, value] of Object.entries(variables)) {
      if (Object.hasOwn(memory, name)) ofMemory[name] = broadcast(toReal(value), memory[name].length);
      else ofModel[name === 'S' ? dynamics.asset : name] = toReal(value);
    }
    if (Object.keys(ofModel).length === 0) return { path, memory: ofMemory };
    if (!dynamics.moveTo) {
      const message = `Paths of this ${model.type} model under the ${scheme} scheme cannot restart from a chosen state.`;
      throw new InputError(message, { field: 'model' });
    }
    return { path: toFormulas(dynamics.moveTo(path, ofModel)), memory: ofMemory };
  }

  /** `first` is the first date that the path will advance to. */
  journey(first: Expr): Journey {
    const { process } = this.problem;
    const startOf = (date: Expr): Expr => (this.isDirect ? date : toInt(lookup('chain.starts', date)));
    // Normals come in pairs, which must be counted from where this path starts.
    const source: NoiseSource = (count, use) => {
      const noise = pseudoRandomIn(family())(count, use);
      const offset = use === 'dates' ? startOf(first) : toInt(lookup('grid.firstStep', startOf(first)));
      return { initial: noise.initial, draw: (state, index) => noise.draw(state, sub(index, offset)) };
    };
    const stepper = stepperOf({ ...process, dynamics: twinsOf(process.dynamics) }, { noise: source });
    type Moving = { states: readonly State[]; noise: Mapped<Noise> };
    const step = ({ states, noise }: Moving, index: Expr): Moving => {
      const { walker, date } = stepper.advance({ ...noise, path: states.map(({ path }) => path) }, index);
      const { path: paths, ...drawn } = walker;
      const arrived = (paths as Mapped<unknown>[]).map((path, twin) => ({
        path,
        memory: this.#remembered(states[twin].memory, path, date),
      }));
      return { states: arrived, noise: drawn };
    };
    return {
      noise: { noise: stepper.start.noise, dateNoise: stepper.start.dateNoise },
      advance: (states, noise, date) =>
        toFormulas(
          this.isDirect
            ? step({ states, noise }, date)
            : loop({
                count: sub(startOf(add(date, 1)), startOf(date)),
                state: { states, noise },
                step: (moving, within) => step(moving, add(startOf(date), within)),
              }),
        ) as ReturnType<Journey['advance']>,
    };
  }

  #variables(path: Mapped<unknown>): Named {
    const { variables, price } = this.problem.process.dynamics.observe(path);
    return { ...variables, S: price };
  }

  #remembered(before: Named, path: Mapped<unknown>, date: ObservationDate): Named {
    const updated = this.problem.memory?.update(before, this.#variables(path), date) ?? {};
    const after = Object.fromEntries(
      Object.entries(before).map(([name, kept]) => [
        name,
        Object.hasOwn(updated, name) ? broadcast(toReal(updated[name]), kept.length) : kept,
      ]),
    );
    return date.dividend ? selectState(date.dividend.isObserved, after, before) : after;
  }
}
