// A user's jumps within one Euler step. Each kind happens at most once, with chance p = intensity dt.
// To compensate, a step without the jump takes away p / (1 - p) of the size that it would have had. That has the
// right mean whatever the size's formula, and adds a variance that vanishes with the step.
import {
  constant,
  defineKernel,
  div,
  gather,
  lt,
  max,
  min,
  mul,
  normalCdf,
  normalQuantile,
} from '@kolmo/kernel';
import { runSync, select, sub, type Expr } from '@kolmo/kernel';
import { dependsOn } from '../algebra.js';
import type { Step } from '../dynamics.js';
import { JUMP_NOISE, type JumpKind, type System } from '../system.js';

export const MOST_JUMPS_PER_STEP = 0.5;

const noiseOf = ({ sizes }: JumpKind): Expr[] =>
  Object.values(JUMP_NOISE).filter((symbol) => [...sizes.values()].some((size) => dependsOn(size, [symbol])));

export const jumpFactors = ({ jumps }: System): number =>
  jumps.reduce((total, kind) => total + 1 + noiseOf(kind).length, 0);

/** For each kind of jump, what turns a size into its effect over the step. Their normals follow the system's. */
export function jumpEffects(
  system: System,
  step: Step,
  states: Readonly<Record<string, Expr>>,
  normals: Expr,
): ((size: Expr) => Expr)[] {
  let position = system.factors;
  return system.jumps.map((kind) => {
    const intensity = system.at(kind.intensity, step, states);
    const chance = min(max(mul(intensity, step.dt), 0), MOST_JUMPS_PER_STEP);
    const happens = lt(gather(normals, position++), normalQuantile(chance));
    const weight = select(happens, 1, kind.compensated ? div(chance, sub(chance, 1)) : 0);
    const noise = noiseOf(kind).map((symbol) => {
      const z = gather(normals, position++);
      return [symbol, symbol === JUMP_NOISE.U ? normalCdf(z) : z] as const;
    });
    return (size) => mul(weight, system.at(size, step, states, noise));
  });
}

/** Today's highest intensity, which sets how short the steps must be. */
export function todaysIntensity(system: System, spot: number | readonly number[]): number {
  if (system.jumps.length === 0) return 0;
  const zero = constant(0);
  const today = { number: zero, time: zero, dt: zero, rate: zero, dividendYield: zero };
  const states = Object.fromEntries(system.variables.map(({ name, initial }) => [name, initial]));
  const highest = max(0, ...system.jumps.map(({ intensity }) => system.at(intensity, today, states)));
  const call = { rows: 1, parameters: { spot, ...system.values } };
  const [value] = runSync(defineKernel({ outputs: { highest } }), call, { device: 'js' }).outputs.highest;
  return Number.isFinite(value) ? value : 0;
}
