// Reads the files of the learned inverse and the learned optimiser.
import { InputError } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { decodeModel, type ModelFile } from '@kolmo/io/model-file';
import { layoutOf, type Model, type Parts } from '@kolmo/nn';

export type Bytes = Uint8Array | ArrayBuffer;

export interface Opened {
  readonly file: ModelFile;
  readonly corrupt: (fault: string) => never;
  /** A tensor of finite numbers whose shape is this, wherever a size is given. */
  readonly tensor: (key: string, ...shape: (number | undefined)[]) => Float64Array;
  readonly network: <P extends Parts>(parts: P) => Model<P>;
}

export function openModel(bytes: Bytes, kind: string, name: string): Opened {
  const file = decodeModel(bytes, name);
  if (file.kind !== kind)
    throw new InputError(`${name} holds a model of kind ${quote(file.kind)}, not "${kind}".`);
  const corrupt = (fault: string): never => {
    throw new InputError(`${name} is corrupt: ${fault}.`);
  };
  const tensor: Opened['tensor'] = (key, ...sizes) => {
    const { data, shape } = file.tensors[key] ?? {};
    const fits = shape?.length === sizes.length && sizes.every((size, k) => (size ?? shape[k]) === shape[k]);
    if (fits && data instanceof Float64Array && data.every(Number.isFinite)) return data;
    return corrupt(`its tensor ${key} is missing, not finite or of the wrong shape`);
  };
  return {
    file,
    corrupt,
    tensor,
    network: (parts) => ({ parts, weights: tensor('weights', layoutOf(parts).size) }),
  };
}
