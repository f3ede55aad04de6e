// Reads the files of the learned inverse and the learned optimiser.
import { InputError } from '@kolmo/kernel';
import { blameFile, decodeKind, floatTensor, type ModelFile } from '@kolmo/io/model-file';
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
  const file = decodeKind(bytes, name, [kind]);
  const corrupt = (fault: string): never => {
    throw new InputError(`${name} is corrupt: ${fault}.`);
  };
  const tensor: Opened['tensor'] = (key, ...sizes) => {
    try {
      return floatTensor(
        file,
        key,
        sizes.map((size) => size ?? -1),
      );
    } catch (cause) {
      return blameFile(name, cause);
    }
  };
  return {
    file,
    corrupt,
    tensor,
    network: (parts) => ({ parts, weights: tensor('weights', layoutOf(parts).size) }),
  };
}
