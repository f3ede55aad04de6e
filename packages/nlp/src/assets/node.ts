import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readFileLimited } from '@kolmo/io/files';
import { MODEL_LIMITS } from '@kolmo/io/model-file';

export const readAsset = (place: URL | string): Promise<Uint8Array> =>
  readFileLimited(typeof place === 'string' ? place : fileURLToPath(place), MODEL_LIMITS.bytes);

export const absolutePath = (path: string): string => resolve(path);
