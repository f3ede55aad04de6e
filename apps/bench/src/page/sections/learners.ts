import type { AutoFigures } from '../../cases/auto-heston.js';
import { duration, small } from '../../format.js';
import { comparisonTable } from '../../tables.js';
import { readAll, type Section } from '../section.js';
import { faster, held, ON_WASM } from '../targets.js';
import { solved, timed } from '../timed.js';

const raced = ['gp', 'mlp-train-deep', 'mlp-train-wide', 'deep-hedge-training'].map((name) => timed(name));
const [gp, deep, wide, hedge] = raced;
const auto = solved<AutoFigures>('auto-heston');
const cause = ON_WASM;

export const learners: Section = {
  name: 'learners',
  title: 'Learners',
  entries: [...raced, auto],
  targets: [
    faster('`gp` against GPyTorch and scikit-learn', gp, 2, { cause }),
    faster('`mlp-train-deep` against JAX', deep, 1.5, { peers: ['jax'], cause }),
    faster('`mlp-train-wide` against JAX', wide, 1, {
      peers: ['jax'],
      cause: `${cause} Natively both are bound by the same matrix products, and either may win a run.`,
    }),
    faster('`deep-hedge-training` against PyTorch', hedge, 2, { cause }),
    held('`auto-heston`: learning', auto, (run) => run.learnSeconds, duration, { atMost: 60 }),
    held('`auto-heston`: largest error on fresh points', auto, (run) => run.error!, small, { atMost: 1e-4 }),
    held('`auto-heston`: largest error on the boundary', auto, (run) => run.boundaryError, small, {
      atMost: 2e-4,
    }),
    held('`auto-heston`: a price in a batch, on one core', auto, (run) => run.seconds, duration, {
      atMost: 3e-6,
    }),
    held('`auto-heston`: a price alone', auto, (run) => run.singleSeconds, duration, {
      atMost: 3e-6,
      cause:
        'Each of its some 23,000 coefficients takes a product and a sum in 128-bit vectors, and one point shares no loads with others.',
    }),
  ],
  body: (read) => [
    `The error of \`gp\` is a root mean square on its test points. The \`mlp-train\` times are for one step, and their answer is the last loss.
The hedging peer is eager PyTorch, without \`torch.compile\`. \`auto-heston\` learns a Heston pricer of seven inputs, and has its figures among the targets.`,
    comparisonTable(readAll(read, raced)),
  ],
};
