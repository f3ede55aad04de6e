import type { InputFile, JobOptions } from '../options.js';
import type { TrainResult, TrainSettings } from './result.js';

/** Fits a learner to a table or, if the file is JSON, to a pricing job, and measures it on points that it did not see. */
export async function trainJob(
  file: InputFile & { readonly sheet?: string | undefined },
  settings: TrainSettings = {},
  options: JobOptions = {},
): Promise<TrainResult> {
  // A table's user need not load the pricers.
  return /\.json$/i.test(file.name)
    ? (await import('./pricing-job.js')).trainOnJob(file, settings, options)
    : (await import('./table.js')).trainOnTable(file, settings, options);
}
