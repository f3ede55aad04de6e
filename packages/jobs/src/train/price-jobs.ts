// The prices that a surrogate learns from, one job after another, here or on a cluster's worker.
import { InputError, type DeviceChooser, type Routine } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import type { PriceResult } from '@kolmo/pricing';
import * as z from 'zod';
import { priceJob, type PriceJob } from '../price.js';

export type Label = Pick<PriceResult, 'price' | 'standardError' | 'greeks'>;

interface Labelled {
  /** They end at the first job that has no price, with the reason. */
  readonly labels: (Label | string)[];
  /** What a chooser of devices was asked for the most work. */
  heaviest?: Parameters<DeviceChooser>;
}

/** A device is chosen for about this many simulated prices, which repay compiling as one would not. */
const USUAL_PRICES = 1000;

const taskSchema = z.array(z.object({ job: z.looseObject({}), seed: z.int().nonnegative() }));

/** `priceJob` checks each job. */
export const priceJobs: Routine<{ isSimulated: boolean }, { job: PriceJob; seed: number }[], Labelled> = {
  name: 'price-jobs',
  prepare:
    ({ isSimulated }, options) =>
    async (task) => {
      validate(taskSchema, task, 'jobs');
      const done: Labelled = { labels: [] };
      const given = options.device;
      const choose: DeviceChooser = (own, codeSize) => {
        const work = isSimulated ? USUAL_PRICES * own : own;
        if (work > (done.heaviest?.[0] ?? -1)) done.heaviest = [work, codeSize];
        return (given as DeviceChooser)(work, codeSize);
      };
      const device = typeof given === 'function' ? choose : given;
      try {
        for (const { job, seed } of task) {
          const { price, standardError, greeks } = await priceJob(job, { ...options, device, seed });
          done.labels.push({ price, standardError, greeks });
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        done.labels.push(error.message);
      }
      return done;
    },
};
