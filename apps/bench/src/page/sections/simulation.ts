import { duration, times } from '../../format.js';
import { type Comparison, comparisonTable } from '../../tables.js';
import { type Entry, readAll, type Section, type Target, target } from '../section.js';
import { byDevice, faster, held } from '../targets.js';
import { timed } from '../timed.js';

const [heston, formulas] = [timed('heston-mc'), timed('heston-mc-formulas')];
const [price, greeks] = [timed('basket-price'), timed('basket-greeks')];
const sobol = timed<{ errorRatio: number }>('basket-sobol');
const large = timed('basket-500');
const entries = [heston, formulas, price, greeks, sobol, large, timed('basket-500-greeks')];

const costs = (claim: string, of: [Entry<Comparison>, Entry<Comparison>], atMost: number): Target =>
  target({
    claim,
    of,
    figure: (more, less) => byDevice(more.own, ({ seconds }, k) => seconds / less.own[k].seconds),
    atMost,
    show: times,
  });

export const simulation: Section = {
  name: 'simulation',
  title: 'Simulation',
  entries,
  targets: [
    faster('`heston-mc` on native against hand-tuned numba', heston, 2, {
      device: 'native',
      peers: ['numba'],
    }),
    faster('`heston-mc` on wasm against JAX', heston, 3, { device: 'wasm', peers: ['jax'] }),
    costs('Time of a model typed as formulas, over the built-in one', [formulas, heston], 1.1),
    faster('`basket-greeks` on native against hand-tuned numba', greeks, 2, {
      device: 'native',
      peers: ['numba'],
    }),
    faster('`basket-greeks` on wasm against JAX and PyTorch', greeks, 2, {
      device: 'wasm',
      peers: ['jax', 'pytorch'],
    }),
    costs('Time of a price with 20 Greeks, over the price alone', [greeks, price], 3),
    held('`basket-sobol`: how many times smaller the error is', sobol, (run) => run.errorRatio, times, {
      atLeast: 10,
    }),
    held('`basket-500`: compiling', large, (run) => run.compileSeconds, duration, { atMost: 2 }),
  ],
  body: (read) => [
    `The \`numba\` peers are written by hand for their one problem, and use the processor's widest vectors. WebAssembly's hold 128 bits.`,
    comparisonTable(readAll<Comparison>(read, entries)),
  ],
};
