import { InputError } from '../errors.js';
import type { Kernel } from '../kernel.js';
import { checkInteger, checkNumber, shapeOf } from './call.js';
import { chooseDevice, precisionOf, type DeviceOptions } from './run.js';

/**
 * A kernel as a plain function of one row, with next to no overhead. It takes the scalar inputs in the order
 * of `names` and returns all outputs in one array, which the next call overwrites.
 */
export function rowFunction(
  kernel: Kernel,
  names: readonly string[],
  options: DeviceOptions = {},
): (...inputs: number[]) => Float64Array {
  const { signature, outputs: sizes } = shapeOf(kernel);
  for (const { name, size } of signature.inputs.values()) {
    if (size === 1 && names.includes(name)) continue;
    throw new InputError(`rowFunction: the input "${name}" must be a scalar and among the names.`, {
      field: name,
    });
  }
  const parameters = new Float64Array(signature.packedSize);
  const columns = signature.columns.map(() => new Float64Array(1));
  const batch = { firstRow: 0, rows: 1, blockRows: 1, parameters, columns };
  const inputs = names.map((name) => signature.inputs.get(name));
  const result = new Float64Array(sizes.reduce((a, b) => a + b, 0));
  let end = 0;
  const outputs = sizes.map((size) => result.subarray(end, (end += size)));
  const executable = chooseDevice(options, 0).compile(kernel, precisionOf(options));

  return (...values) => {
    for (let k = 0; k < inputs.length; k++) {
      const input = inputs[k];
      if (input) checkNumber(input.name, values[k]);
      if (input?.kind === 'integer') checkInteger(input, values[k]);
      if (input?.kind === 'column') columns[input.position][0] = values[k];
      else if (input) parameters[input.position] = values[k];
    }
    executable.run(batch, outputs);
    return result;
  };
}
