import { readFileLimited } from '#files';
import { decodeModel, MODEL_LIMITS, type ModelFile } from './model-file.js';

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

export async function readModel(source: ModelSource): Promise<{ model: ModelFile; name: string }> {
  const { bytes, name } = await modelBytes(source);
  return { model: decodeModel(bytes, name), name };
}
