import { createRequire } from 'node:module';
import util from 'node:util';
import { InputError } from '@kolmo/kernel/errors';
import type { Tf } from '../values.js';

const PACKAGES = {
  native: ['@tensorflow/tfjs-node-gpu'],
  wasm: ['@tensorflow/tfjs-core', '@tensorflow/tfjs-backend-wasm'],
};

const LOADERS = {
  async native(): Promise<Tf> {
    // The binding calls two functions that Node 23 removed.
    if (!('isNullOrUndefined' in util))
      Object.assign(util, {
        isNullOrUndefined: (value: unknown) => value === null || value === undefined,
        isArray: Array.isArray,
      });
    return selected(await import('@tensorflow/tfjs-node-gpu'), 'tensorflow');
  },
  async wasm(): Promise<Tf> {
    await import('@tensorflow/tfjs-backend-wasm');
    return selected(await import('@tensorflow/tfjs-core'), 'wasm');
  },
};

async function selected(loaded: object, backend: string): Promise<Tf> {
  const tf = ('default' in loaded ? loaded.default : loaded) as Tf;
  if (await tf.setBackend(backend)) return tf;
  throw new Error(`The ${backend} back end of TensorFlow.js failed to start.`);
}

function isInstalled(name: string): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch {
    return false;
  }
}

/** A binding that is installed but broken is an error, not a reason to take the slower back end. */
export async function loadTensorFlow(backend?: keyof typeof PACKAGES): Promise<Tf> {
  const choices = backend ? [backend] : (['native', 'wasm'] as const);
  const found = choices.find((choice) => PACKAGES[choice].every(isInstalled));
  if (found) return LOADERS[found]();
  const commands = choices.map((choice) => `"npm install ${PACKAGES[choice].join(' ')}"`);
  throw new InputError(`TensorFlow.js is not installed. Run ${commands.join(' or ')}.`, { field: 'backend' });
}
