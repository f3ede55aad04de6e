// One step of the paths, forwards and backwards.
import {
  add,
  column,
  defineKernel,
  dot,
  intParameter,
  mul,
  parameter,
  randomStream,
  stack,
  sub,
} from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { drawIncrements } from '../deep/paths.js';
import type { Equation } from '../equation.js';

export interface Kernels {
  /** The next state, the move of W that leads to it, the next state without that move, and the state's diffusion. */
  readonly step: Kernel<'next' | 'increments' | 'centre' | 'diffusion'>;
  /** What Y loses over the step. */
  readonly gain: Kernel<'gain'>;
  /** From a column for each coordinate of the state. */
  readonly terminal: Kernel<'value'>;
}

export const inputNames = (dimension: number): string[] =>
  Array.from({ length: dimension }, (_, i) => `x${i}`);

function build({ forward, driver, terminal }: Equation): Kernels {
  const { dimension } = forward;
  const [t, dt, state] = [parameter('regression.t'), parameter('regression.dt'), column('state', dimension)];
  const stream = randomStream({
    stream: intParameter('regression.stream'),
    substream: intParameter('regression.date'),
  });
  const [increments] = drawIncrements(forward, dt, stream);
  const { drift, diffusion } = forward.coefficients(add(t, mul(0.5, dt)), state);
  const z = column('z', dimension);
  const rate = driver({ t, x: forward.pointOf(state), y: column('y'), z });
  const next = forward.advance(t, state, dt, increments);
  return {
    step: defineKernel({ outputs: { next, increments, centre: add(state, mul(drift, dt)), diffusion } }),
    gain: defineKernel({ outputs: { gain: sub(mul(rate, dt), dot(z, column('increments', dimension))) } }),
    terminal: defineKernel({
      outputs: { value: terminal(forward.pointOf(stack(inputNames(dimension).map((name) => column(name))))) },
    }),
  };
}

const cache = structureCache<Kernels>();

export const kernelsOf = (equation: Equation): Kernels => cache(equation.key, () => build(equation));
