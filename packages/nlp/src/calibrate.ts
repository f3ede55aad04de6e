import { lbfgsb } from '@kolmo/math';
import { rowAt, softmax } from './probabilities.js';

/** Probabilities are the softmax of `scale` times the scores plus `shifts`. */
export interface Calibration {
  readonly scale: number;
  readonly shifts: readonly number[];
}

/** A standard normal prior on the shifts and on the scale's logarithm keeps a few easy rows from claiming certainty. */
const PRIOR = 1;

export function calibrated({ scale, shifts }: Calibration, scores: Float64Array): Float64Array {
  const probabilities = scores.map((score, i) => scale * score + shifts[i % shifts.length]);
  for (let row = 0; row * shifts.length < scores.length; row++)
    softmax(rowAt(probabilities, row, shifts.length));
  return probabilities;
}

/** Temperature scaling with a bias for each label, by maximum likelihood. The rows must not have been trained on. */
export async function calibrationOf(
  scores: Float64Array,
  targets: Float64Array,
  classes: number,
): Promise<Calibration> {
  const at = (x: Float64Array): Calibration => ({ scale: Math.exp(x[0]), shifts: Array.from(x.subarray(1)) });
  const { x: best } = await lbfgsb(
    {
      start: new Float64Array(1 + classes),
      evaluate(x, gradient) {
        const calibration = at(x);
        const probabilities = calibrated(calibration, scores);
        let loss = 0;
        for (const [i, value] of x.entries()) {
          gradient[i] = PRIOR * value;
          loss += (PRIOR * value * value) / 2;
        }
        for (let i = 0; i < scores.length; i++) {
          if (targets[i] > 0) loss -= targets[i] * Math.log(probabilities[i]);
          const error = probabilities[i] - targets[i];
          gradient[0] += error * calibration.scale * scores[i];
          gradient[1 + (i % classes)] += error;
        }
        return loss;
      },
    },
    { tolerance: 1e-7, maxIterations: 100 },
  );
  return at(best);
}
