import { duration, times } from '../../format.js';
import { table } from '../../tables.js';
import { GPU } from '../machine.js';
import type { Section } from '../section.js';
import { faster } from '../targets.js';
import { timed } from '../timed.js';

const simulations = (['float64', 'float32'] as const).map((precision) =>
  timed('heston-mc', {
    name: `heston-mc-cuda-${precision}`,
    runs: [{ device: 'cuda', paths: 2 ** 24, precision }],
    needs: GPU,
  }),
);

const trainings = ['mlp-train-wide', 'mlp-train-deep'].map((name) =>
  timed(name, { name: `${name}-cuda`, runs: [{ device: 'cuda' }], needs: GPU }),
);
const entries = [...simulations, ...trainings];

export const gpu: Section = {
  name: 'gpu',
  title: 'On a GPU',
  entries,
  targets: [
    faster('`heston-mc` on a GPU against JAX, in float64', simulations[0], 6),
    faster('`mlp-train-wide` on a GPU against JAX', trainings[0], 1, {
      cause:
        "Kolmo multiplies in full float32 and keeps its weights in float64, where JAX may round to the tensor cores' 10 bits.",
    }),
    faster('`mlp-train-deep` on a GPU against JAX', trainings[1], 1),
  ],
  body: (read) => [
    `Heston has 2²⁴ paths here, the \`mlp-train\` times are for one step, and JAX runs on the same card. The card pays for simulation with many
paths and for large networks. Implied volatilities, dense
algebra and Gaussian processes run on it, but more slowly than on \`native\`.`,
    table(
      ['Case', 'Kolmo', 'Compiling', 'Peer', "Peer's time", 'Speed-up'],
      entries.flatMap((entry) => {
        const { own: [run] = [], peers = [] } = read(entry) ?? {};
        return peers.map(({ peer, version, seconds }) => [
          entry.name,
          duration(run.seconds),
          duration(run.compileSeconds),
          `${peer} (${version})`,
          duration(seconds),
          times(seconds / run.seconds),
        ]);
      }),
    ),
  ],
};
