// Richardson extrapolation over ever finer meshes, with an estimate of the error that is left.
import { certainValue, payoffAt, type Problem } from './problem.js';
import { type Solution, solve } from './solve.js';
import { type SpotMesh, spotMesh } from './spot-mesh.js';
import { eventsOf, type TimeMesh, timeMesh, timesAt } from './time-mesh.js';

/** One mesh and its own price, before extrapolation. */
export interface GridLevel {
  readonly nodes: number;
  readonly steps: number;
  readonly price: number;
}

export interface Estimate {
  readonly price: number;
  readonly delta: number;
  readonly gamma: number;
  /** Infinite until there are enough levels to judge by. */
  readonly error: number;
  readonly levels: readonly GridLevel[];
}

/** On one mesh: a second or two. Greeks solve again and again, and need fewer digits. */
const MOST_WORK = { price: 1e8, greeks: 5e6 };
const FEWEST_LEVELS = 4;
/** The default tolerance, as a share of the spot. */
export const RELATIVE_TOLERANCE = 1e-6;

/** For a call or put. One that is worth over ten times the spot needs no more digits than the others. */
export const plainTolerance = (problem: Problem): number =>
  RELATIVE_TOLERANCE * Math.max(problem.spot, certainValue(problem, [0, ...eventsOf(problem)]) / 10);

/** For an error that falls fourfold from one level to the next. */
export const extrapolate = (coarse: number, fine: number): number => fine + (fine - coarse) / 3;

export class Refinement {
  readonly problem: Problem;
  readonly spots: SpotMesh;
  readonly times: TimeMesh;
  readonly #solutions: (Solution & GridLevel)[] = [];

  /** The expiry must be after today. */
  constructor(problem: Problem) {
    this.problem = problem;
    this.times = timeMesh(problem);
    this.spots = spotMesh(problem, this.times);
  }

  /** The finest so far. */
  get level(): number {
    return this.#solutions.length - 1;
  }

  get greekLevel(): number {
    const affordable = this.#solutions.findLastIndex(({ work }) => work <= MOST_WORK.greeks);
    return Math.max(affordable, FEWEST_LEVELS - 1);
  }

  /** Whether another level is needed, and can be afforded. */
  isShortOf(tolerance: number): boolean {
    if (this.#solutions.length < FEWEST_LEVELS) return true;
    return this.#error() > tolerance && 4 * this.#solutions[this.level].work <= MOST_WORK.price;
  }

  addLevel(): void {
    const level = this.level + 1;
    const times = timesAt(this.times, level);
    const nodes = (this.spots.below + this.spots.above) * 2 ** level + 1;
    this.#solutions.push({
      ...solve(this.problem, this.spots, level, times),
      nodes,
      steps: times.length - 1,
    });
  }

  reach(tolerance: number): Estimate {
    while (this.isShortOf(tolerance)) this.addLevel();
    return this.estimate();
  }

  /** Needs two levels. */
  estimate(): Estimate {
    const { problem } = this;
    const [coarse, fine] = this.#solutions.slice(-2);
    const isExercisable = problem.exercise === 'any time' || problem.exercise[0] === 0;
    const least = isExercisable ? payoffAt(problem, problem.spot) : problem.payoff.sign ? 0 : -Infinity;
    return {
      price: Math.max(extrapolate(coarse.price, fine.price), least),
      delta: extrapolate(coarse.delta, fine.delta),
      gamma: extrapolate(coarse.gamma, fine.gamma),
      error: this.#error(),
      levels: this.#solutions.map(({ nodes, steps, price }) => ({ nodes, steps, price })),
    };
  }

  /** The last change in the extrapolated price. The other terms guard against two that agree by chance. */
  #error(): number {
    if (this.#solutions.length < FEWEST_LEVELS) return Infinity;
    const prices = this.#solutions.map(({ price }) => price).toReversed();
    const change = (back: number): number =>
      Math.abs(extrapolate(prices[back + 1], prices[back]) - extrapolate(prices[back + 2], prices[back + 1]));
    return Math.max(change(0), change(1) / 8, this.#solutions[this.level].doubt);
  }
}
