import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel } from '@kolmo/io/model-file';
import {
  elementsOf,
  column,
  defineKernel,
  ge,
  InputError,
  intParameter,
  runSync,
  select,
  toInt,
  type Kernel,
} from '@kolmo/kernel';
import type { Equation } from '../equation.js';
import { perCoordinate, stateAt, type Coordinates } from '../forward.js';
import { finiteAt, notCovered, type BsdeSolution, type Stage } from '../solver.js';
import { inverseOf, relativeTo } from './frame.js';
import { Geometry, geometryValues } from './geometry.js';
import { boxIndex, cubesOf, nearestCube, type Cubes, type Layout } from './grid.js';
import { planOf, type CubeMethod } from './methods.js';
import { startsOf, type Scheme } from './scheme.js';

export const CUBES_KIND = 'bsde-cubes';

/** All that a file keeps besides the equation. */
export interface SavedCubes {
  readonly method: CubeMethod;
  readonly layout: Layout;
  readonly tables: Float64Array;
  readonly seed: number;
  readonly convergence: readonly Stage[];
}

const kernels = new WeakMap<Scheme, Kernel<'y' | 'z'>>();

function readingKernel(equation: Equation, scheme: Scheme): Kernel<'y' | 'z'> {
  const geometry = new Geometry(equation);
  const { dimension } = equation.forward;
  const date = toInt(column('date'));
  const site = geometry.site(date, elementsOf(column('position', dimension)));
  const held = scheme.read(
    date,
    site,
    elementsOf(column('centre', dimension)),
    column('numbers', scheme.width),
  );
  const last = geometry.readingOf(equation.terminal, site);
  const isLast = ge(date, intParameter('steps'));
  const reading = { y: select(isLast, last.y, held.y), z: select(isLast, last.z, held.z) };
  return defineKernel({ outputs: { ...geometry.reflected(site, reading) } });
}

/** A polynomial for each cube and date. Between dates it is linear in time. */
export class CubeSolution implements BsdeSolution {
  readonly dimension: number;
  readonly horizon: number;
  readonly #equation: Equation;
  readonly #saved: SavedCubes;
  readonly #scheme: Scheme;
  readonly #cubes: Cubes;
  readonly #starts: readonly number[];
  readonly #inverse: Float64Array;
  readonly #values: Readonly<Record<string, number | ArrayLike<number>>>;

  constructor(equation: Equation, saved: SavedCubes) {
    const { forward } = equation;
    const { layout } = saved;
    [this.dimension, this.horizon] = [forward.dimension, forward.horizon];
    [this.#equation, this.#saved] = [equation, saved];
    this.#scheme = planOf(equation, saved.method).scheme();
    this.#cubes = cubesOf(layout);
    this.#starts = startsOf(this.#cubes.counts, this.#scheme.width);
    if (this.#starts[layout.steps] !== saved.tables.length)
      throw new InputError('its tables do not fit its grid.');
    this.#inverse = inverseOf(Float64Array.from(layout.axes), forward.dimension);
    this.#values = { ...geometryValues(forward, layout), steps: layout.steps };
  }

  contains(t: number, x: Coordinates): boolean {
    return this.#place(t, x) !== undefined;
  }

  y(t: number, x: Coordinates): number {
    return finiteAt(this.at(t, x)).value;
  }

  z(t: number, x: Coordinates): number[] {
    return finiteAt(this.at(t, x)).z;
  }

  at(t: number, x: Coordinates): { value: number; z: number[] } {
    const place = this.#place(t, x);
    if (!place) return notCovered(t, x, this.horizon);
    const { date, share, position } = place;
    const { layout, tables } = this.#saved;
    const { ranks, half } = this.#cubes;
    const { width } = this.#scheme;
    const centres: number[] = [];
    const numbers = new Float64Array(2 * width);
    // The last date has no table: it is read from the terminal formula.
    [date, Math.min(date + 1, layout.steps - 1)].forEach((stored, k) => {
      const centre = nearestCube(position, layout.radii[stored]);
      const first = this.#starts[stored] + ranks[boxIndex(centre, half)] * width;
      centres.push(...centre);
      numbers.set(tables.subarray(first, first + width), k * width);
    });
    if (!kernels.has(this.#scheme)) kernels.set(this.#scheme, readingKernel(this.#equation, this.#scheme));
    const columns = {
      date: [date, date + 1],
      position: [...position, ...position],
      centre: centres,
      numbers,
    };
    const { y, z } = runSync(kernels.get(this.#scheme)!, {
      rows: 2,
      parameters: this.#values,
      columns,
    }).outputs;
    const between = (now: number, next: number): number => (share === 0 ? now : now + share * (next - now));
    return { value: between(y[0], y[1]), z: position.map((_, i) => between(z[i], z[this.dimension + i])) };
  }

  pointsAlong(t: number, coordinate: number, count: number): number[][] {
    const { date, centre } = this.#dateOf(t);
    const unit = centre.map((at, i) => (i === coordinate ? at + 1 : at));
    const reach = this.#saved.layout.trusted[date] / Math.hypot(...relativeTo(this.#inverse, centre, unit));
    return Array.from({ length: count }, (_, k) => {
      const state = centre.with(coordinate, centre[coordinate] + reach * ((2 * k + 1) / count - 1));
      return this.#equation.forward.isLogarithmic ? state.map(Math.exp) : state;
    });
  }

  /** The step that holds a time, how far through it that is, and the grid's centre then. */
  #dateOf(t: number): { date: number; share: number; centre: number[] } {
    const { steps, centres } = this.#saved.layout;
    const elapsed = (steps * t) / this.horizon;
    const date = Math.min(Math.max(Math.floor(elapsed + 1e-9), 0), steps - 1);
    const share = Math.max(elapsed - date, 0);
    return { date, share, centre: centres[date].map((now, i) => now + share * (centres[date + 1][i] - now)) };
  }

  #place(t: number, x: Coordinates): { date: number; share: number; position: number[] } | undefined {
    const state = stateAt(this.#equation.forward, perCoordinate('x', x, this.dimension));
    if (!(typeof t === 'number' && t >= 0 && t <= this.horizon)) return undefined;
    const { date, share, centre } = this.#dateOf(t);
    const position = relativeTo(this.#inverse, centre, state);
    return Math.hypot(...position) <= this.#saved.layout.trusted[date]
      ? { date, share, position }
      : undefined;
  }

  toBytes(): Uint8Array {
    const { method, layout, tables, seed, convergence } = this.#saved;
    return encodeModel({
      kind: CUBES_KIND,
      details: { equation: this.#equation.given, method },
      domain: layout,
      validation: { convergence },
      seed,
      tensors: { tables: { shape: [tables.length / this.#scheme.width, this.#scheme.width], data: tables } },
    });
  }

  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}
