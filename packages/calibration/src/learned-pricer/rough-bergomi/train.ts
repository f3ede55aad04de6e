import { type FitOptions, neuralNetwork, type Surrogate } from '@kolmo/surrogates';
import { DOMAIN } from './coordinates.js';
import type { Labels } from './labels.js';

/** The noise of a label grows with the swing and toward the wings. Only the ratios matter. */
const noiseOf = (swing: number, strike: number): number =>
  0.002 * (1 + swing) * Math.sqrt(1 + (strike / (strike > 0 ? 1.2 : 3)) ** 2);

/** The last labels are held out: those of whole simulations, since the labels of one share their noise. */
const HELD_OUT = 2400;

export function trainRoughBergomi({ inputs, values }: Labels, options: FitOptions = {}): Promise<Surrogate> {
  const standardErrors = inputs.swing.map((swing, row) => noiseOf(swing, inputs.strike[row]));
  const rows = (from: number, to?: number): { inputs: Record<string, number[]>; values: number[] } => ({
    inputs: Object.fromEntries(Object.entries(inputs).map(([name, all]) => [name, all.slice(from, to)])),
    values: values.slice(from, to),
  });
  const training = { ...rows(0, -HELD_OUT), standardErrors: standardErrors.slice(0, -HELD_OUT) };
  const learner = neuralNetwork({ hidden: [28, 28, 20], activation: 'silu', method: 'adam', steps: 250_000 });
  return learner.fit({ ...training, domain: DOMAIN, heldOut: rows(-HELD_OUT) }, options);
}
