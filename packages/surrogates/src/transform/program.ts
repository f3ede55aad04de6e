import { InputError } from '@kolmo/kernel/errors';

/** A step of a saved formula: an input by position, a constant, or an operation on the results of earlier steps. */
export type Step = readonly [operation: string, ...operands: number[]];

/** Formulas as plain data, so that a web page evaluates and differentiates them without the compiler. */
export interface Program {
  readonly steps: readonly Step[];
  /** The steps whose results are wanted. */
  readonly results: readonly number[];
}

interface Operation {
  value(a: number, b: number, c: number): number;
  /** The partial derivatives in a, b and c, then in aa, ab and bb. Those left out are 0. */
  partials?(a: number, b: number, value: number): number[];
}

const smooth = (
  value: (a: number) => number,
  slopes: (a: number, value: number) => [number, number],
): Operation => ({
  value: (a) => value(a),
  partials(a, _, result) {
    const [first, second] = slopes(a, result);
    return [first, 0, 0, second];
  },
});

export const OPERATIONS: Readonly<Record<string, Operation>> = {
  add: { value: (a, b) => a + b, partials: () => [1, 1] },
  sub: { value: (a, b) => a - b, partials: () => [1, -1] },
  mul: { value: (a, b) => a * b, partials: (a, b) => [b, a, 0, 0, 1] },
  div: {
    value: (a, b) => a / b,
    partials: (_, b, q) => [1 / b, -q / b, 0, 0, -1 / b ** 2, (2 * q) / b ** 2],
  },
  pow: {
    value: (a, b) => a ** b,
    partials(a, b, power) {
      const [lower, ln] = [a ** (b - 1), Math.log(a)];
      return [b * lower, power * ln, 0, b * (b - 1) * a ** (b - 2), lower * (1 + b * ln), power * ln * ln];
    },
  },
  min: { value: (a, b) => Math.min(a, b), partials: (a, b) => (a < b ? [1, 0] : [0, 1]) },
  max: { value: (a, b) => Math.max(a, b), partials: (a, b) => (a > b ? [1, 0] : [0, 1]) },
  select: { value: (a, b, c) => (a ? b : c), partials: (a) => (a ? [0, 1, 0] : [0, 0, 1]) },
  neg: smooth(
    (a) => -a,
    () => [-1, 0],
  ),
  abs: smooth(Math.abs, (a) => [Math.sign(a), 0]),
  sqrt: smooth(Math.sqrt, (a, root) => [0.5 / root, -0.25 / (a * root)]),
  exp: smooth(Math.exp, (_, e) => [e, e]),
  expm1: smooth(Math.expm1, (_, e) => [e + 1, e + 1]),
  log: smooth(Math.log, (a) => [1 / a, -1 / a ** 2]),
  log1p: smooth(Math.log1p, (a) => [1 / (1 + a), -1 / (1 + a) ** 2]),
  sin: smooth(Math.sin, (a, s) => [Math.cos(a), -s]),
  cos: smooth(Math.cos, (a, c) => [-Math.sin(a), -c]),
  tanh: smooth(Math.tanh, (_, t) => [1 - t * t, -2 * t * (1 - t * t)]),
  toReal: { value: (a) => a, partials: () => [1] },
  floor: { value: (a) => Math.floor(a) },
  lt: { value: (a, b) => Number(a < b) },
  le: { value: (a, b) => Number(a <= b) },
  eq: { value: (a, b) => Number(a === b) },
  and: { value: (a, b) => a && b },
  or: { value: (a, b) => a || b },
  not: { value: (a) => Number(!a) },
};

export function checkProgram(program: Program | undefined, inputs: number): Program {
  const isBelow = (index: number, limit: number): boolean =>
    Number.isInteger(index) && index >= 0 && index < limit;
  const isSound = (step: Step, at: number): boolean => {
    if (!Array.isArray(step)) return false;
    const [name, ...operands] = step as Step;
    if (name === 'constant') return Number.isFinite(operands[0]);
    if (name === 'input') return isBelow(operands[0], inputs);
    const arity = Object.hasOwn(OPERATIONS, name) ? OPERATIONS[name].value.length : NaN;
    return operands.length === arity && operands.every((operand) => isBelow(operand, at));
  };
  const { steps, results } = program ?? {};
  const hasSteps = Array.isArray(steps) && steps.every(isSound);
  if (hasSteps && Array.isArray(results) && results.every((at) => isBelow(at, steps.length))) return program!;
  throw new InputError('its formulas are not a list of known operations on earlier steps.');
}

/** A value with its gradient and row-major Hessian in the inputs. The Hessian is empty at first order. */
export interface Jet {
  readonly value: number;
  readonly gradient: Float64Array;
  readonly hessian: Float64Array;
}

/** f(parts) from the derivatives of f in its arguments. An argument that does not move adds nothing, even times infinity. */
export function chain(
  value: number,
  parts: readonly Jet[],
  first: ArrayLike<number>,
  second: (i: number, j: number) => number,
): Jet {
  const gradient = new Float64Array(parts[0].gradient.length);
  const hessian = new Float64Array(parts[0].hessian.length);
  const inputs = gradient.length;
  const product = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);
  parts.forEach((part, i) => {
    for (let a = 0; a < inputs; a++) gradient[a] += product(first[i] ?? 0, part.gradient[a]);
    if (hessian.length === 0) return;
    for (let at = 0; at < hessian.length; at++) hessian[at] += product(first[i] ?? 0, part.hessian[at]);
    parts.forEach((other, j) => {
      const curvature = second(i, j);
      if (curvature === 0) return;
      for (let at = 0; at < hessian.length; at++)
        hessian[at] += product(
          curvature,
          part.gradient[Math.floor(at / inputs)] * other.gradient[at % inputs],
        );
    });
  });
  return { value, gradient, hessian };
}

export class ProgramRunner {
  readonly #values: Float64Array;
  readonly #results: Float64Array;
  readonly #operations: readonly (Operation | undefined)[];

  constructor(private readonly program: Program) {
    this.#values = new Float64Array(program.steps.length);
    this.#results = new Float64Array(program.results.length);
    this.#operations = program.steps.map(([name]) => OPERATIONS[name]);
  }

  /** The array is reused between calls. */
  values(x: Float64Array): Float64Array {
    const { steps, results } = this.program;
    const values = this.#values;
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at];
      const operation = this.#operations[at];
      if (operation)
        values[at] = operation.value(values[step[1]], values[step[2] ?? 0], values[step[3] ?? 0]);
      else values[at] = step[0] === 'input' ? x[step[1]] : step[1];
    }
    for (let i = 0; i < results.length; i++) this.#results[i] = values[results[i]];
    return this.#results;
  }

  jets(x: Float64Array, order: 1 | 2): Jet[] {
    this.values(x);
    const jets: Jet[] = [];
    for (const [at, [name, ...operands]] of this.program.steps.entries()) {
      const value = this.#values[at];
      const operation = this.#operations[at];
      if (operation) {
        const parts = operands.map((operand) => jets[operand]);
        const partials = operation.partials?.(parts[0].value, parts[1]?.value, value) ?? [];
        jets.push(chain(value, parts, partials, (i, j) => partials[3 + i + j] ?? 0));
      } else {
        const gradient = x.map((_, i) => Number(name === 'input' && i === operands[0]));
        jets.push({ value, gradient, hessian: new Float64Array(order === 2 ? x.length ** 2 : 0) });
      }
    }
    return this.program.results.map((at) => jets[at]);
  }
}
