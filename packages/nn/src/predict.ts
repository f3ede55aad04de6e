import { column, defineKernel, intParameter, runSync, type DeviceOptions, type Kernel } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { bind } from './bind.js';
import type { Model, Network, Parts } from './parts.js';
import { parametersOf } from './weights.js';

const kernels = /* @__PURE__ */ new WeakMap<Network, Map<string, Kernel<'y'>>>();

function kernelOf(name: string, part: Network): Kernel<'y'> {
  const known = kernels.get(part) ?? new Map<string, Kernel<'y'>>();
  kernels.set(part, known);
  if (!known.has(name)) {
    const step = intParameter('step', { max: (part.copies ?? 1) - 1 });
    known.set(
      name,
      defineKernel({ outputs: { y: bind({ [name]: part })[name](column('x', part.inputs), step) } }),
    );
  }
  return known.get(name)!;
}

/** The outputs of one of a model's networks, row by row as `inputs` is. `step` picks among its copies. */
export function predict<P extends Parts>(
  model: Model<P>,
  name: keyof P & string,
  inputs: ArrayLike<number>,
  { step, ...options }: DeviceOptions & { readonly step?: number } = {},
): Float64Array {
  const part: P[string] | undefined = model.parts[name];
  if (part?.type !== 'network') refuse('name', `must name one of the model's networks, got ${quote(name)}`);
  if (step === undefined && (part.copies ?? 1) > 1) refuse(name, `has ${part.copies} copies, so give a step`);
  const rows = inputs.length / part.inputs;
  if (!Number.isInteger(rows))
    refuse('inputs', `needs ${part.inputs} numbers a row, got ${inputs.length} in all`);
  const call = { rows, columns: { x: inputs }, parameters: { ...parametersOf(model), step: step ?? 0 } };
  return runSync(kernelOf(name, part), call, options).outputs.y;
}
