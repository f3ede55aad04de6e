import { duration, times } from '../../format.js';
import { table } from '../../tables.js';
import { GPU } from '../machine.js';
import type { Section } from '../section.js';
import { faster } from '../targets.js';
import { timed } from '../timed.js';

const entries = (['float64', 'float32'] as const).map((precision) =>
  timed('heston-mc', {
    name: `heston-mc-cuda-${precision}`,
    runs: [{ device: 'cuda', paths: 2 ** 24, precision }],
    needs: GPU,
  }),
);

export const gpu: Section = {
  name: 'gpu',
  title: 'On a GPU',
  entries,
  targets: [faster('`heston-mc` on a GPU against JAX, in float64', entries[0], 6)],
  body: (read) => [
    `Heston has 2²⁴ paths here, and JAX runs on the same card. The card pays for simulation with many paths. Implied volatilities, dense
algebra and Gaussian processes run on it, but more slowly than on \`native\`.`,
    table(
      ['Case', 'Kolmo', 'Compiling', 'Peer', "Peer's time", 'Speed-up'],
      entries.flatMap((entry) => {
        const { own: [run] = [], peers = [] } = read(entry) ?? {};
        return peers.map(({ version, seconds }) => [
          entry.name,
          duration(run.seconds),
          duration(run.compileSeconds),
          version,
          duration(seconds),
          times(seconds / run.seconds),
        ]);
      }),
    ),
  ],
};
