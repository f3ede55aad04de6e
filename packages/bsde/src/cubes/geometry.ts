// The equation in the coordinates of the cubes, as formulas.
import {
  abs,
  add,
  div,
  floor,
  gather,
  ge,
  gradient,
  independent,
  intParameter,
  lookup,
  lt,
  max,
  min,
  mul,
} from '@kolmo/kernel';
import { parameter, round, select, sqrt, square, stack, sub, toExpr, toInt, toReal } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { correlationFactor } from '@kolmo/math';
import { sumOfProducts, type Derivatives, type GaussianStep } from '@kolmo/surrogates/expectation';
import type { Equation } from '../equation.js';
import type { Forward } from '../forward.js';
import { inverseOf } from './frame.js';
import type { Layout } from './grid.js';

type Rows = readonly (readonly Value[])[];

export interface Reading {
  readonly y: Expr;
  readonly z: Expr;
}

/** A place in time and space. `position` is in cubes, from the grid's centre. */
export interface Site {
  readonly t: Expr;
  readonly position: readonly Expr[];
  readonly state: Expr;
  readonly x: Expr;
}

export const times = (rows: Rows, vector: readonly Value[]): Expr[] =>
  rows.map((line) => sumOfProducts(line.map((entry, j) => [entry, vector[j]])));

const transposed = (rows: Rows): Rows => rows.map((_, i) => rows.map((line) => line[i]));

/** The parameters that a `Geometry`'s formulas need, apart from those of `locate`. */
export function geometryValues(forward: Forward, layout: Layout): Record<string, number | ArrayLike<number>> {
  return {
    ...forward.values,
    'grid.step': forward.horizon / layout.steps,
    'grid.axes': layout.axes,
    'grid.inverse': inverseOf(Float64Array.from(layout.axes), forward.dimension),
    'grid.centres': Float64Array.from(layout.centres.flat()),
    ...(forward.correlation && { 'grid.mixing': correlationFactor(forward.correlation).factor }),
  };
}

export class Geometry {
  /** The length of a time step. */
  readonly h = parameter('grid.step');
  readonly axes: readonly number[];
  readonly #toState: Rows;
  readonly #toCubes: Rows;
  readonly #mixing: Rows;

  constructor(readonly equation: Equation) {
    const { dimension, correlation } = equation.forward;
    this.axes = Array.from({ length: dimension }, (_, i) => i);
    const matrix = (name: string, has: (i: number, j: number) => boolean): Rows =>
      this.axes.map((i) =>
        this.axes.map((j) => (has(i, j) ? gather(parameter(name, dimension ** 2), i * dimension + j) : 0)),
      );
    const isKept = (i: number, j: number): boolean => (correlation ? j <= i : j === i);
    this.#toState = matrix('grid.axes', isKept);
    this.#toCubes = matrix('grid.inverse', isKept);
    this.#mixing = correlation
      ? matrix('grid.mixing', () => true)
      : this.axes.map((i) => this.axes.map((j) => (i === j ? 1 : 0)));
  }

  #centre(date: Expr): Expr[] {
    return this.axes.map((i) => lookup('grid.centres', add(mul(date, this.axes.length), i)));
  }

  /** How fast the grid's centre moves in the step from `date`. */
  #velocity(date: Expr): Expr[] {
    const next = this.#centre(add(date, 1));
    return this.#centre(date).map((now, i) => div(sub(next[i], now), this.h));
  }

  /** At `elapsed` years after a date, within its step. */
  site(date: Expr, position: readonly Expr[], elapsed: Value = 0): Site {
    const [centre, velocity] = [this.#centre(date), this.#velocity(date)];
    const offsets = times(this.#toState, position);
    const state = stack(
      offsets.map((offset, i) => add(centre[i], sumOfProducts([[elapsed, velocity[i]]]), offset)),
    );
    return {
      t: add(mul(toReal(date), this.h), elapsed),
      position,
      state,
      x: this.equation.forward.pointOf(state),
    };
  }

  /** The position moves by `drift` dt + `factor` dB for independent Brownian motions B. */
  motion(date: Expr, { t, state }: Site): { drift: Expr[]; factor: Expr[][] } {
    const { drift, diffusion } = this.equation.forward.coefficients(t, state);
    const relative = this.#velocity(date).map((speed, i) => sub(gather(drift, i), speed));
    const entry = (i: number, j: number): Expr =>
      sumOfProducts(this.axes.map((k) => [this.#toCubes[i][k], gather(diffusion, k), this.#mixing[k][j]]));
    return {
      drift: times(this.#toCubes, relative),
      factor: this.axes.map((i) => this.axes.map((j) => entry(i, j))),
    };
  }

  /** The Euler step from a date, in coordinates that are -1 to 1 across the cube at `centre`. */
  step(date: Expr, site: Site, centre: readonly Expr[]): GaussianStep {
    const { drift, factor } = this.motion(date, site);
    const now = site.position.map((position, i) => mul(2, sub(position, centre[i])));
    return {
      now,
      mean: now.map((start, i) => add(start, mul(2, this.h, drift[i]))),
      factor: factor.map((line) => line.map((entry) => sumOfProducts([[2, sqrt(this.h), entry]]))),
    };
  }

  /** Z and the driver, from u's derivatives by coordinates in which a cube's edge is `edges` long. */
  driverAt({ t, state, x }: Site, u: Derivatives, edges: readonly Value[]): { z: Expr; driver: Expr } {
    const { forward, usesHessian, driver } = this.equation;
    const back = transposed(this.#toCubes).map((line) =>
      line.map((entry, j) => sumOfProducts([[entry, edges[j]]])),
    );
    const slopes = times(back, u.gradient);
    const z = mul(forward.coefficients(t, state).diffusion, stack(slopes));
    const byPoint = (curvature: Expr, i: number, j: number): Expr =>
      forward.isLogarithmic
        ? div(sub(curvature, i === j ? slopes[i] : 0), mul(gather(x, i), gather(x, j)))
        : curvature;
    const hessian = usesHessian
      ? stack(
          back.flatMap((line, i) =>
            times(back, times(u.hessian, line)).map((entry, j) => byPoint(entry, i, j)),
          ),
        )
      : undefined;
    return { z, driver: driver({ t, x, y: u.value, z, hessian }) };
  }

  /** The Y and Z of a formula of x. */
  readingOf(formula: (x: Expr) => Expr, { t, state }: Site): Reading {
    const { forward } = this.equation;
    const free = independent(state);
    const found = gradient(formula(forward.pointOf(free)), free);
    return { y: found.value, z: mul(forward.coefficients(t, state).diffusion, found.gradient) };
  }

  /** Y, or the obstacle if that is higher. */
  lifted({ t, x }: Site, y: Expr): Expr {
    const { obstacle } = this.equation;
    return obstacle ? max(y, obstacle(t, x)) : y;
  }

  /** The same for Y and Z together. */
  reflected(site: Site, { y, z }: Reading): Reading {
    const { obstacle } = this.equation;
    if (!obstacle) return { y, z };
    const exercise = this.readingOf((x) => obstacle(site.t, x), site);
    return { y: max(y, exercise.y), z: select(lt(y, exercise.y), exercise.z, z) };
  }

  /** The cube of a date that holds a position. If none does, `isInside` is false and the cube is one towards the centre. */
  locate(date: Expr, position: readonly Expr[]): { rank: Expr; centre: Expr[]; isInside: Expr } {
    const half = toReal(intParameter('grid.half'));
    const rounded = position.map((coordinate) => round(coordinate));
    const norm = sqrt(rounded.map((k) => square(k)).reduce((a, b) => add(a, b)));
    // Just inside the radius, so that rounding cannot name a cube that the date lacks.
    const radius = mul(lookup('grid.radii', date), 1 - 1e-6);
    const shrink = min(div(radius, max(norm, 1e-9)), 1);
    const centre = rounded.map((k) => mul(select(lt(k, 0), -1, 1), floor(mul(abs(k), shrink))));
    const index = centre.reduce((total, k) => add(mul(total, add(mul(2, half), 1)), k, half), toExpr(0));
    return { rank: toInt(lookup('grid.ranks', toInt(index))), centre, isInside: ge(radius, norm) };
  }
}
