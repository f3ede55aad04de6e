import { refuse } from '../errors.js';
import type { Kernel } from '../kernel.js';
import { checkNumber, type Call } from './call.js';
import type { RunResult } from './job.js';
import { check, jobOf, run, type RunOptions } from './run.js';
import { executorFor, INLINE_SECONDS } from './sharing.js';

/**
 * `run` for a search: one call many times, with new values for the scalar parameters in `names`. The call is checked
 * and planned once. A short one without sums then answers at once, in arrays that the next answer overwrites.
 */
export function boundRun<Output extends string, Sum extends string>(
  kernel: Kernel<Output, Sum>,
  call: Call,
  names: readonly string[],
  options: Omit<RunOptions, 'onProgress'> = {},
): (values: ArrayLike<number>) => RunResult<Output, Sum> | Promise<RunResult<Output, Sum>> {
  const callAt = (values: ArrayLike<number>): Call => ({
    ...call,
    parameters: { ...call.parameters, ...Object.fromEntries(names.map((name, k) => [name, values[k]])) },
  });
  check(options);
  const job = jobOf(kernel, callAt(names.map(() => 0)), options);
  const { plan, device, precision, outputs } = job;
  const inputs = names.map((name) => plan.shape.signature.inputs.get(name));
  const odd = inputs.find((input) => input && (input.kind !== 'number' || input.size > 1));
  if (odd) refuse(odd.name, 'must be a real scalar parameter to change between runs');
  if (executorFor(job, options) || job.seconds > INLINE_SECONDS || plan.shape.sumCount > 0 || plan.rows === 0)
    return (values) => run(kernel, callAt(values), options);

  const executable = device.compile(plan.kernel, precision);
  const result = job.result<Output, Sum>();
  return (values) => {
    options.signal?.throwIfAborted();
    for (let k = 0; k < inputs.length; k++) {
      checkNumber(names[k], values[k]);
      if (inputs[k]) plan.parameters[inputs[k]!.position] = values[k];
    }
    executable.run(plan, outputs);
    return result;
  };
}
