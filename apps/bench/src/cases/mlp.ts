import { column, square, sub } from '@kolmo/kernel';
import { defineObjective, mlp, train, type Activation } from '@kolmo/nn';
import { type Case, trial } from '../case.js';
import { lehmer } from './lehmer.js';

interface Shape {
  readonly inputs: number;
  readonly hidden: readonly number[];
  readonly activation: Activation;
}

function mlpTrain(name: string, shape: Shape, rows: number, usualSteps: number): Case<'steps'> {
  const { inputs, hidden, activation } = shape;
  return {
    summary: `One Adam step of a ${[inputs, ...hidden, 1].join('-')} ${activation} network on ${rows} rows`,
    sizes: { steps: usualSteps },
    timedPer: 'steps',
    peerCase: name,
    gpuPeer: ['mlp_gpu.py', name],
    prepare({ steps }, options) {
      const objective = defineObjective({
        parts: { net: mlp(shape) },
        loss: ({ net }) => square(sub(net(column('x', inputs)), column('y'))),
      });
      const draws = lehmer(rows * inputs + objective.size).map((u) => 2 * u - 1);
      const x = draws.subarray(0, rows * inputs);
      const y = new Float64Array(rows).map((_, row) => {
        const total = x.subarray(row * inputs, (row + 1) * inputs).reduce((a, b) => a + b);
        return Math.sin((2 * total) / Math.sqrt(inputs));
      });
      const start = new Float64Array(objective.size);
      let drawn = x.length;
      for (const slot of objective.slots.filter(({ role }) => role === 'matrix')) {
        // The peers' matrices are inputs by outputs.
        const [to, from] = slot.shape;
        for (let k = 0; k < slot.length; k++)
          start[slot.offset + (k % to) * from + Math.floor(k / to)] =
            draws[drawn++] * Math.sqrt(6 / (from + to));
      }
      const { device, threads } = options;
      return trial(
        () =>
          train(objective, {
            rows,
            batch: rows,
            columns: { x, y },
            start,
            steps,
            rate: 1e-3,
            device,
            threads,
          }),
        ({ losses, runtime }) => ({ value: losses.at(-1)!, loss0: losses[0], loss10: losses[10], runtime }),
      );
    },
  };
}

export const mlpCases: Readonly<Record<string, Case>> = {
  'mlp-train-wide': mlpTrain(
    'mlp-train-wide',
    { inputs: 100, hidden: [200, 200], activation: 'tanh' },
    1024,
    200,
  ),
  'mlp-train-deep': mlpTrain(
    'mlp-train-deep',
    { inputs: 5, hidden: [64, 64, 64], activation: 'elu' },
    256,
    2000,
  ),
};
