import { sections } from '@kolmo/jobs/parts';
import { describeTraining, trainJob } from '@kolmo/jobs/train';
import { InputError } from '@kolmo/kernel/errors';
import type { Context } from './protocol.js';

const NAME = 'job.json';

/** Returns the surrogate's model file. */
export async function train(job: object, { show, onProgress }: Context): Promise<Uint8Array> {
  const result = await trainJob({ name: NAME, contents: JSON.stringify(job) }, {}, { onProgress }).catch(
    (error: unknown) => {
      // The user sees fields, and no file whose line and column could be named.
      throw error instanceof InputError && error.cause instanceof InputError ? error.cause : error;
    },
  );
  const parts = describeTraining(result);
  const isWarning = (part: (typeof parts)[number]): boolean => 'isWarning' in part;
  show(sections(...parts.filter(isWarning), ...parts.filter((part) => !isWarning(part))));
  return result.surrogate.toBytes();
}
