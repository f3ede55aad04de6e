// The methods on cubes: their settings, and how each ties its cubes and samples to the time step.
import { refuse } from '@kolmo/kernel/errors';
import { correlationFactor } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import { termCount } from '@kolmo/surrogates/expectation';
import * as z from 'zod';
import type { Equation } from '../equation.js';
import { designSize } from './design.js';
import { Geometry } from './geometry.js';
import { quadratureScheme } from './quadrature.js';
import { rawBfstScheme, rawBfstTheorem } from './rawbfst.js';
import { LANES } from './sampled.js';
import type { Scheme } from './scheme.js';
import { stratifiedScheme } from './stratified.js';

export const MOST_STEPS = 8192;
const [MOST_TERMS, MOST_DIMENSIONS] = [500, 12];

const shared = {
  steps: z.int().min(1).max(MOST_STEPS).optional(),
  edge: z.number().positive().optional(),
  tolerance: z.number().positive().optional(),
};
const samples = z.int().min(1).max(1e8).optional();

export const cubeMethodSchemas = [
  z.strictObject({ type: z.literal('quadrature'), ...shared, degree: z.int().min(3).max(7).optional() }),
  z.strictObject({
    type: z.literal('rawbfst'),
    ...shared,
    degree: z.int().min(2).max(7).optional(),
    samples,
    threshold: z.number().positive().optional(),
  }),
  z.strictObject({
    type: z.literal('stratified'),
    ...shared,
    degree: z.int().min(0).max(3).optional(),
    samples,
  }),
] as const;

export type CubeMethod = z.infer<(typeof cubeMethodSchemas)[number]>;

export interface Plan {
  /** Numbers kept for each cube and date. */
  readonly width: number;
  /** Of the error in h: with kinks or an obstacle, and without. */
  readonly orders: { readonly least: number; readonly smooth: number };
  /** The settings at a number of steps, with the defaults filled in. */
  settings(steps: number): CubeMethod & { readonly edge: number };
  /** About how many operations a cube takes on one date. */
  work(steps: number): number;
  scheme(): Scheme;
}

const schemes = structureCache<Scheme>(16);
const DEFAULT_STEPS = 10;
const DEGREES = { quadrature: 5, rawbfst: 3, stratified: 1 };

/** Settings that the user gives hold at their `steps`, and scale from there for the coarser grids. */
export function planOf(equation: Equation, method: CubeMethod): Plan {
  const { dimension, correlation } = equation.forward;
  if (dimension > MOST_DIMENSIONS)
    refuse(
      'method.type',
      `"${method.type}" needs a grid, and none fits in memory in ${dimension} dimensions. Take "picard" or "dbdp"`,
    );
  const degree = method.degree ?? DEGREES[method.type];
  const terms = termCount(dimension, degree);
  if (terms > MOST_TERMS) {
    const problem = `"${method.type}" needs ${terms} terms in each cube in ${dimension} dimensions, and the limit is ${MOST_TERMS}`;
    refuse('method.type', `${problem}. Lower method.degree, or take "picard" or "dbdp"`);
  }
  const { steps: finest = DEFAULT_STEPS } = method;
  const edgeAt = (steps: number, usual: number, power: number): number =>
    method.edge === undefined ? usual * steps ** -power : method.edge * (finest / steps) ** power;
  const inLanes = (count: number): number => LANES * Math.ceil(count / LANES);
  const cached = (build: (geometry: Geometry) => Scheme, ...settings: unknown[]): Scheme =>
    schemes(JSON.stringify([equation.key, method.type, degree, ...settings]), () =>
      build(new Geometry(equation)),
    );

  // A rule places a jump only to within its nodes' spacing, which falls as the root of the step.
  const ordersUpTo = (smooth: number): Plan['orders'] =>
    equation.jumps ? { least: 1 / 2, smooth: 1 / 2 } : { least: 1, smooth };

  if (method.type === 'quadrature') {
    const work = 50 * terms * designSize(dimension, degree);
    return {
      width: terms + dimension,
      orders: ordersUpTo(2),
      settings: (steps) => ({
        ...method,
        steps,
        degree,
        edge: edgeAt(steps, Math.min(dimension + 1, 4), 1 / 2),
      }),
      work: () => work,
      scheme: () => cached((geometry) => quadratureScheme(geometry, degree)),
    };
  }
  if (method.type === 'rawbfst') {
    const { threshold = rawBfstTheorem(dimension, degree, 2).threshold } = method;
    const count = (steps: number): number =>
      inLanes(method.samples ?? rawBfstTheorem(dimension, degree, steps).samples);
    return {
      width: terms,
      orders: ordersUpTo(1),
      // The slides' calibration, in which edge^(degree + 1) is of order h.
      settings: (steps) => ({
        ...method,
        steps,
        degree,
        threshold,
        samples: count(steps),
        edge: edgeAt(steps, 2.5, 1 / (degree + 1)),
      }),
      work: (steps) => 40 * terms * count(steps),
      scheme: () =>
        cached((geometry) => rawBfstScheme(geometry, degree, threshold, count), threshold, method.samples),
    };
  }
  if (equation.usesHessian)
    refuse('method.type', '"stratified" takes no second derivatives in the driver. Take "quadrature"');
  if (correlation && !correlationFactor(correlation).triangular)
    refuse('method.type', '"stratified" needs a correlation that is not singular. Take "quadrature"');
  const count = (steps: number): number => inLanes(method.samples ?? Math.max(1024, 8 * terms * steps ** 2));
  return {
    width: terms * (1 + dimension),
    orders: { least: 1 / 2, smooth: 1 / 2 },
    settings: (steps) => ({ ...method, steps, degree, samples: count(steps), edge: edgeAt(steps, 2, 1 / 4) }),
    work: (steps) => (100 * dimension + 4 * terms * dimension) * steps * count(steps),
    scheme: () => cached((geometry) => stratifiedScheme(geometry, degree, count), method.samples),
  };
}
