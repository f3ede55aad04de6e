// A checkpoint serves only the release that wrote it, so these are made afresh.
import { riskJob } from '@kolmo/jobs/risk';
import { column, square, sub } from '@kolmo/kernel';
import { defineObjective, mlp, train } from '@kolmo/nn';

const RUN = { device: 'wasm', threads: 1 };

function trainCurve(options) {
  const loss = ({ f }) => square(sub(f(column('x')), column('y')));
  const table = { rows: 2, columns: { x: Float64Array.of(0, 1), y: Float64Array.of(1, 3) } };
  const objective = defineObjective({ parts: { f: mlp({ inputs: 1, hidden: [2] }) }, loss });
  return train(objective, {
    ...table,
    ...RUN,
    batch: 2,
    steps: 8,
    validation: table,
    checkEvery: 2,
    ...options,
  });
}

function measureRisk(store, options) {
  const job = {
    market: { rate: 0.03 },
    underlyings: { ACME: { spot: 100, volatility: 0.25 } },
    trades: 'table',
    horizon: 0.01,
    scenarios: { count: 200, factors: { ACME: { volatility: 0.25 } } },
  };
  const read = () => 'Underlying,Product,Strike,Expiry,Qty\nACME,European call,105,1,10';
  return riskJob(job, { read }, { ...RUN, ...options, checkpoint: { name: 'run.checkpoint', ...store } });
}

const training = [];
await trainCurve({ onCheckpoint: (bytes) => void training.push(bytes) });

// Time passes with each report of progress, so that each step is due to be saved.
let [risk, now] = [undefined, 0];
performance.now = () => now;
await measureRisk(
  { read: async () => undefined, write: async (bytes) => void (risk = bytes) },
  { onProgress: () => (now += 2000) },
);
delete performance.now;

export const CHECKPOINTS = [
  {
    name: 'training.checkpoint.kolmo',
    bytes: training[1],
    async use(resume) {
      const { weights, loss, losses } = await trainCurve({ resume });
      return [weights, loss, losses];
    },
  },
  {
    name: 'risk.checkpoint.kolmo',
    bytes: risk,
    async use(bytes) {
      const { valueAtRisk, expectedShortfall } = await measureRisk({
        read: async () => bytes,
        write: async () => {},
      });
      return [valueAtRisk, expectedShortfall];
    },
  },
];
