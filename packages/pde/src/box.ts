// The inputs of a solution: x, then whatever else ranges. Solvers see them as unit coordinates in [-1, 1].
import { coordinatesSchema, perCoordinate } from '@kolmo/bsde/forward';
import type { Coordinates, ForwardDiffusion } from '@kolmo/bsde/forward';
import { add, gather, isExpr, mul, parameter, rewrite, slice, square, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { named } from '@kolmo/sde/engine';
import * as z from 'zod';

/** The lowest and the highest corner. */
export type Range = readonly [Coordinates, Coordinates];

export interface OnBox extends ForwardDiffusion {
  /** The values of x at which the solution is wanted. */
  readonly domain: Range;
  /** Further inputs: the time `t`, which is otherwise 0, and parameters that the formulas may use. */
  readonly ranges?: Readonly<Record<string, Range>> | undefined;
}

export type NamedPoint = Readonly<Record<string, Coordinates>> & { readonly x: Coordinates };
/** The coordinates of x, or `x` with a value for each of the ranges. */
export type Point = Coordinates | NamedPoint;

const rangeSchema = z.tuple([coordinatesSchema, coordinatesSchema]);
export const boxFields = { domain: rangeSchema, ranges: named(rangeSchema).optional() };
export const pointSchema = z.union([coordinatesSchema, named(coordinatesSchema)]);

const MOST_INPUTS = 2000;
const RESERVED = ['x', 'T', 'd', 'y', 'z'];
/** Points may lie this share of a range beyond its ends, which is rounding. */
const SLACK = 1e-12;

interface Block {
  readonly name: string;
  readonly offset: number;
  readonly count: number;
  readonly isList: boolean;
}

/** A point of the box, as formulas. */
export interface Place {
  readonly x: Expr;
  readonly t: Expr;
  /** The time from t to the horizon. */
  readonly remaining: Expr;
  /** The unit coordinates of the parameters that range. */
  readonly others: readonly Expr[];
  /** A formula of `given`, with each parameter that ranges at its value here. */
  readonly bound: (formula: Expr, ...given: Value[]) => Expr;
}

export class Box {
  readonly size: number;
  readonly low: number[] = [];
  readonly high: number[] = [];
  /** Of each input, such as `x[3]` or `sigma`. */
  readonly names: string[] = [];
  /** The parameters of kernels that use `place`. */
  readonly values: Readonly<Record<string, number[]>>;
  /** The equation's parameters, with a stand-in for each that ranges. */
  readonly parameters: Readonly<Record<string, Coordinates>>;
  readonly #blocks: Block[] = [];
  readonly #horizon: number;
  readonly #time: number;
  readonly #centre: number[];
  readonly #half: number[];

  constructor({ dimension, horizon, domain, ranges = {}, parameters = {} }: OnBox) {
    this.#horizon = horizon;
    this.#add('x', 'domain', domain, dimension);
    const standIns = { ...parameters };
    for (const [name, range] of Object.entries(ranges)) {
      const field = `ranges.${name}`;
      if (RESERVED.includes(name))
        refuse(field, 'has the name of a variable of the equation. Only t and your own parameters can range');
      if (Object.hasOwn(parameters, name)) refuse(field, 'is also among the parameters. Give it once');
      const list = range.find((end) => typeof end === 'object');
      if (name === 't' && (list || Number(range[0]) < 0 || Number(range[1]) > horizon))
        refuse(field, `must be two times from 0 to the horizon ${horizon}, got ${quote(range)}`);
      this.#add(name, field, range, list?.length);
      if (name !== 't') standIns[name] = list ?? range[0];
    }
    this.parameters = standIns;
    this.size = this.low.length;
    if (this.size > MOST_INPUTS)
      refuse('ranges', `make ${this.size} inputs, and the limit is ${MOST_INPUTS}`);
    this.#time = this.names.indexOf('t');
    const [from, to] = [this.low, this.high].map((corner) => corner.map((end, i) => this.#warp(end, i)));
    this.#centre = from.map((end, i) => (end + to[i]) / 2);
    this.#half = from.map((end, i) => (to[i] - end) / 2);
    this.values = { 'box.centre': this.#centre, 'box.half': this.#half };
  }

  #add(name: string, field: string, range: Range, length: number | undefined): void {
    const count = length ?? 1;
    const [low, high] = range.map((end, side) => perCoordinate(`${field}[${side}]`, end, count));
    const flat = low.findIndex((end, i) => end >= high[i]);
    if (flat >= 0) refuse(field, `must go from lower to higher, got ${low[flat]} and ${high[flat]}`);
    this.#blocks.push({ name, offset: this.low.length, count, isList: length !== undefined });
    this.low.push(...low);
    this.high.push(...high);
    this.names.push(...low.map((_, i) => (count > 1 ? `${name}[${i}]` : name)));
  }

  /** Solutions are smoother in the root of the remaining time than in time. */
  #warp(value: number, input: number): number {
    return input === this.#time ? Math.sqrt(Math.max(this.#horizon - value, 0)) : value;
  }

  /** The inputs that lie these shares of the way through their ranges. */
  atShares(shares: ArrayLike<number>): number[] {
    return this.low.map((low, i) => low + shares[i] * (this.high[i] - low));
  }

  get middle(): number[] {
    return this.atShares(this.low.map(() => 0.5));
  }

  /** The unit coordinates of many rows of inputs, one row after another. */
  unitsOf(rows: readonly (readonly number[])[]): Float64Array {
    const units = new Float64Array(rows.length * this.size);
    for (const [k, row] of rows.entries()) {
      for (let i = 0; i < this.size; i++) {
        const unit = (this.#warp(row[i], i) - this.#centre[i]) / this.#half[i];
        units[k * this.size + i] = Math.min(Math.max(unit, -1), 1);
      }
    }
    return units;
  }

  /** Derivatives by the inputs, from those by the unit coordinates. That by t is NaN at the horizon. */
  slopesAt(inputs: readonly number[], byUnits: ArrayLike<number>): number[] {
    return inputs.map((value, i) => {
      const stretch = i === this.#time ? -2 * this.#warp(value, i) || NaN : 1;
      return byUnits[i] / this.#half[i] / stretch;
    });
  }

  /** A point's inputs in order. Refuses one that is incomplete or outside. */
  read(point: Point, field: string): number[] {
    const isBare = typeof point !== 'object' || point === null || Symbol.iterator in point;
    const given = (isBare ? { x: point } : point) as NamedPoint;
    for (const name of Object.keys(given)) {
      if (this.#blocks.some((block) => block.name === name) || (name === 't' && given.t === 0)) continue;
      refuse(`${field}.${name}`, `is not an input of the solution. Give ${name} an entry in ranges`);
    }
    const inputs: number[] = [];
    for (const { name, count } of this.#blocks) {
      const value = given[name];
      if (typeof value !== 'number' && typeof value?.length !== 'number')
        refuse(field, `needs a value for each of ${this.#blocks.map((block) => block.name).join(', ')}`);
      inputs.push(...perCoordinate(isBare ? field : `${field}.${name}`, value, count));
    }
    const outside = inputs.findIndex((value, i) => {
      const slack = SLACK * (this.high[i] - this.low[i]);
      return !(typeof value === 'number' && value >= this.low[i] - slack && value <= this.high[i] + slack);
    });
    if (outside < 0) return inputs;
    const range = `[${this.low[outside]}, ${this.high[outside]}]`;
    return refuse(
      field,
      `has ${this.names[outside]} = ${quote(inputs[outside])}, outside its range ${range}`,
    );
  }

  pointOf(inputs: readonly number[]): NamedPoint & { readonly x: readonly number[] } {
    const entries = this.#blocks.map(({ name, offset, count, isList }) => [
      name,
      isList ? inputs.slice(offset, offset + count) : inputs[offset],
    ]);
    return Object.fromEntries(entries);
  }

  place(unit: Expr): Place {
    const inputs = add(parameter('box.centre', this.size), mul(parameter('box.half', this.size), unit));
    const part = (all: Expr, { offset, count, isList }: Block): Expr =>
      isList ? slice(all, offset, count) : gather(all, offset);
    const ranging = this.#blocks.slice(1).filter(({ name }) => name !== 't');
    const values = new Map(ranging.map((block) => [`parameters.${block.name}`, part(inputs, block)]));
    const remaining = this.#time < 0 ? parameter('horizon') : square(gather(inputs, this.#time));
    const replace = (node: Expr): Expr => (node.op === 'parameter' && values.get(node.name!)) || node;
    return {
      x: part(inputs, this.#blocks[0]),
      t: sub(parameter('horizon'), remaining),
      remaining,
      others: ranging.map((block) => part(unit, block)),
      bound: (formula, ...given) =>
        values.size === 0 ? formula : rewrite([formula], replace, given.filter(isExpr))[0],
    };
  }
}
