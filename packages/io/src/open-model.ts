import { readFileLimited } from '#files';
import { blameFile, decodeKind, MODEL_LIMITS, type ModelFile } from './model-file.js';

/** A model file's bytes or, in Node, its path. */
export type ModelSource = string | Uint8Array | ArrayBuffer;

/** `name` is what messages call the file. */
export async function modelBytes(
  source: ModelSource,
  name: string = typeof source === 'string' ? source : 'The model file',
): Promise<{ bytes: Uint8Array | ArrayBuffer; name: string }> {
  const bytes = typeof source === 'string' ? await readFileLimited(source, MODEL_LIMITS.bytes) : source;
  return { bytes, name };
}

/** Hands a model of one of these kinds to `open`, and blames the file for what that refuses. */
export async function openModel<Result>(
  source: ModelSource,
  kinds: readonly string[],
  what: string,
  open: (model: ModelFile) => Result | Promise<Result>,
): Promise<Result> {
  const { bytes, name } = await modelBytes(source);
  const model = decodeKind(bytes, name, kinds, what);
  try {
    return await open(model);
  } catch (cause) {
    return blameFile(name, cause);
  }
}
