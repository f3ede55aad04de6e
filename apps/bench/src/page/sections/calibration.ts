import { small } from '../../format.js';
import { comparisonTable } from '../../tables.js';
import { readAll, type Section } from '../section.js';
import { faster, held, ON_WASM } from '../targets.js';
import { timed } from '../timed.js';

const entries = [
  'implied-vol',
  'heston-calibration',
  'swaption-calibration-hw',
  'swaption-calibration-g2',
  'american-put',
  'american-chain',
].map((name) => timed(name));
const [implied, heston, hullWhite, g2, put, chain] = entries;

const cause =
  'Each call is so short that the timed ones come before the JavaScript engine has optimised the kernels and the code around them.';

export const calibration: Section = {
  name: 'calibration',
  title: 'Closed forms, calibration and early exercise',
  entries,
  targets: [
    faster('`implied-vol` against hand-tuned numba', implied, 2),
    held('`implied-vol`: largest error', implied, (run) => run.error!, small, { atMost: 1e-13 }),
    faster('`heston-calibration` against hand-tuned NumPy', heston, 3, {
      cause: 'The timed calls share two cores with the threads that optimise the code of the first one.',
    }),
    faster('`swaption-calibration-hw` against hand-tuned numba', hullWhite, 2, {
      cause: `${ON_WASM} ${cause}`,
    }),
    faster('`swaption-calibration-g2` against hand-tuned numba', g2, 2, { cause }),
    faster("`american-put` against QuantLib's finite differences", put, 10, { peers: ['quantlib-fd'] }),
    faster("`american-put` against QuantLib's fixed-point engine", put, 2, { cause }),
    faster("`american-chain` against QuantLib's fixed-point engine", chain, 2),
  ],
  body: (read) => [
    'A first call of a small job is mostly compiling, so `auto` keeps such jobs on wasm.',
    comparisonTable(readAll(read, entries)),
  ],
};
