// The network from features to parameters: a linear map, and hidden layers for what that leaves.
import { add, column, dot, matVec, max, min, parameter, sqrt, sub } from '@kolmo/kernel';
import { joined, dot as dotProduct, symmetricEigen } from '@kolmo/math';
import { cosine, defineObjective, initialWeights, mlp, predict, train } from '@kolmo/nn';
import type { EngineOptions, Model, Network } from '@kolmo/nn';
import { combination, rowsOf, scalingOf, scoresOn, type Rows } from '../rows.js';
import type { ParameterSpace } from '../space.js';
import type { Example } from './examples.js';

export interface InverseNetwork {
  readonly model: Model<{ hidden: Network }>;
  /** A row for each parameter: its weights on 1, the inputs and the hidden layers' outputs. */
  readonly readout: Rows;
}

export const networkParts = (
  inputs: number,
  hidden: readonly number[],
  outputs: number,
): { hidden: Network } => ({
  hidden: mlp({ inputs, hidden, outputs, activation: 'silu', outputGain: 0 }),
});

/** A point on the scale of the unit cube. */
export const pointFor = ({ model, readout }: InverseNetwork, inputs: Float64Array): Float64Array =>
  scoresOn(readout, joined([[1], inputs, predict(model, 'hidden', inputs)]));

export interface NetworkSettings extends EngineOptions {
  readonly hidden: readonly number[];
  readonly steps: number;
  readonly onProgress: (share: number) => void;
}

const HELD_OUT = 0.1;
/** A whole usual range of a parameter counts as at least this relative move of the quotes. */
const LEAST_SLOPE = 0.01;
/** The hidden layers' outputs are in units of this relative move. */
const OUTPUT_UNIT = 0.02;
/** Below this move the loss is a square, and above it a distance, so that a few wild examples cannot take over. */
const SMALL_MOVE = 1e-3;
const FAR = 1e6;

/** Least squares, which for uncorrelated inputs of unit size is a mean of products. */
function linearFit(inputs: Rows, labels: Rows): Rows {
  const { centre } = scalingOf(labels, () => 0);
  return Array.from(centre, (middle, j) => {
    const weights = labels.map((label) => (label[j] - middle) / labels.length);
    return joined([[middle], combination(inputs, weights, inputs[0].length)]);
  });
}

/** Makes a unit of each output move the quotes about equally, which is what Adam needs in a narrow valley. */
function outputMap(metrics: Rows): Rows {
  const { values, vectors } = symmetricEigen(scalingOf(metrics, () => 0).centre);
  return vectors.map((_, j) => values.map((value, k) => (OUTPUT_UNIT * vectors[k][j]) / Math.sqrt(value)));
}

/** The loss is how far the error in the parameters moves the quotes. `heldOut` has that move for the first examples, which only choose when to stop. */
export async function trainNetwork(
  examples: readonly Example[],
  inputs: Rows,
  space: ParameterSpace,
  { hidden, steps, onProgress, ...options }: NetworkSettings,
): Promise<{ network: InverseNetwork; heldOut: number[] }> {
  const [width, size] = [inputs[0].length, space.free.length];
  const labels = examples.map(({ label }) => label);
  const metrics = examples.map(({ metric }) =>
    metric.map((entry, at) => entry + (at % (size + 1) === 0 ? LEAST_SLOPE ** 2 : 0)),
  );
  const [linear, map] = [linearFit(inputs, labels), outputMap(metrics)];
  const [lower, upper] = [space.toUnit(space.lower), space.toUnit(space.upper)];
  const byExample = {
    inputs,
    metric: metrics,
    target: labels.map((label, k) => {
      const fitted = scoresOn(linear, joined([[1], inputs[k]]));
      return label.map((each, j) => each - fitted[j]);
    }),
    // Going past a bound on which the label lies is no error, since answers are kept within the bounds.
    least: labels.map((label) => label.map((each, j) => (each <= lower[j] ? 0 : -FAR))),
    most: labels.map((label) => label.map((each, j) => (each >= upper[j] ? 0 : FAR))),
  };
  const table = (from: number, to: number): { rows: number; columns: Record<string, Float64Array> } => ({
    rows: to - from,
    columns: Object.fromEntries(
      Object.entries(byExample).map(([name, rows]) => [name, joined(rows.slice(from, to))]),
    ),
  });

  const parts = networkParts(width, hidden, size);
  const objective = defineObjective({
    parts,
    loss(bound) {
      const output = matVec(parameter('map', size * size), bound.hidden(column('inputs', width)));
      const error = min(
        max(sub(output, column('target', size)), column('least', size)),
        column('most', size),
      );
      const squaredMove = max(dot(error, matVec(column('metric', size * size), error)), 0);
      return sqrt(add(squaredMove, SMALL_MOVE ** 2));
    },
  });
  const heldOut = Math.ceil(HELD_OUT * examples.length);
  // Small weights start the layers nearly quadratic, as the map itself is.
  const start = initialWeights(parts, options.seed).map((weight) => weight / 2);
  const { weights } = await train(objective, {
    ...options,
    ...table(heldOut, examples.length),
    validation: table(0, heldOut),
    parameters: { map: joined(map) },
    start,
    steps,
    batch: 128,
    rate: cosine(0.01),
    weightDecay: 0.1,
    onProgress: ({ step }) => onProgress(step / steps),
  });
  const network = { model: { parts, weights }, readout: linear.map((row, j) => joined([row, map[j]])) };
  const moveOf = (k: number): number => {
    const answer = space.toUnit(space.fromUnit(pointFor(network, inputs[k])));
    const error = answer.map((each, j) => each - labels[k][j]);
    return Math.sqrt(Math.max(dotProduct(error, scoresOn(rowsOf(examples[k].metric, size), error)), 0));
  };
  return { network, heldOut: Array.from({ length: heldOut }, (_, k) => moveOf(k)) };
}
