// Call prices as a Gaussian process that is convex and falling in the strike and rising in time, as in Chataigner,
// Cousin, Crépey, Dixon and Gueye (2021), "Beyond surrogate modeling".
import { gaussianProcess } from '@kolmo/surrogates';
import { loadPredictor } from '@kolmo/surrogates/predict';
import type { Field, Fitted, FitOptions, Shape, Smile } from '../method.js';
import { intrinsicOf } from '../quotes.js';
import { callLabels } from './labels.js';
import { priceShape } from './shapes.js';

type Saved = { readonly process: Uint8Array };

const CENTRES = 300;
/** A mid is taken to be this share of its spread from the true price. */
const ERROR = 0.25;

export async function fit(
  smiles: readonly Smile[],
  { seed = 1, device, threads, signal }: FitOptions,
): Promise<Fitted<Saved>> {
  const labels = callLabels(smiles);
  const inputs = { x: labels.map(({ x }) => x), root: labels.map(({ time }) => Math.sqrt(time)) };
  const [lowest, highest] = [
    Math.min(...smiles.map(({ points }) => points[0].x)),
    Math.max(...smiles.map(({ points }) => points.at(-1)!.x)),
  ];
  const domain = {
    x: [0.99 * lowest, 1.01 * highest],
    root: [0.99 * inputs.root[0], 1.01 * inputs.root.at(-1)!],
  } as const;
  const learner = gaussianProcess({
    centres: CENTRES,
    constraints: { convex: ['x'], decreasing: ['x'], increasing: ['root'] },
  });
  const process = await learner.fit(
    {
      domain,
      inputs,
      values: labels.map(({ call }) => call),
      standardErrors: labels.map(({ spread }) => ERROR * spread),
    },
    { heldOutShare: 0, seed, device, threads, signal },
  );
  return { state: { process: process.toBytes() }, converged: process.diagnostics.converged };
}

/** Beyond the quoted box the time value falls off as a power of the strike and with the root of time, or stays. */
export function open({ process: bytes }: Saved): Shape {
  const process = loadPredictor(bytes);
  const within = (name: string, value: number): number =>
    Math.min(Math.max(value, process.domain[name][0]), process.domain[name][1]);
  const nearest = (x: number, time: number): { x: number; root: number } => ({
    x: within('x', x),
    root: within('root', Math.sqrt(time)),
  });
  const call: Field = (x, time) => {
    const point = nearest(x, time);
    const fading = Math.min(x / point.x, point.x / x) ** 4 * Math.min(Math.sqrt(time) / point.root, 1);
    return intrinsicOf('call', x) + fading * (process.predict(point) - intrinsicOf('call', point.x));
  };
  const uncertainty: Field = (x, time) => {
    const point = { x, root: Math.sqrt(time) };
    return process.contains(point) ? process.uncertainty(point) : Infinity;
  };
  return { ...priceShape(call), uncertainty };
}
