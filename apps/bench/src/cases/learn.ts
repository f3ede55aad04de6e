import { learnJob } from '@kolmo/jobs';
import { learningReport } from '@kolmo/jobs/report';
import { loadChain } from '@kolmo/market/chain';
import { type Case, trial } from '../case.js';
import { CBOE, marketFile } from '../market-data.js';

export interface Learned {
  readonly rmseVol: number;
  readonly quotesUsed: number;
  readonly speedup: number;
  readonly predictionSeconds: number;
}

export const learn: Case = {
  summary:
    'The main job, from a CBOE download to its report. The error is the largest held-out one, as a share of spot',
  sizes: {},
  float64Only: true,
  prepare: (_, { device, threads }) =>
    trial(
      async () => {
        const chain = await loadChain(await marketFile(CBOE));
        const result = await learnJob(chain, {}, { device, threads });
        await learningReport(result, CBOE);
        return result;
      },
      ({ today, validation, calibration: { rmseVol, quotesUsed }, speedup, speed, runtime }) => {
        const more: Learned = { rmseVol, quotesUsed, speedup, predictionSeconds: speed.predictionSeconds };
        return { value: today.price, error: validation.maxError / today.spot, ...more, runtime };
      },
    ),
};
