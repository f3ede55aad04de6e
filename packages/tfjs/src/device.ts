import { loadTensorFlow } from '#backends';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { checkSettings, oneOf } from '@kolmo/kernel/settings';
import { perKernel, type Device, type Executable, type Precision } from '@kolmo/kernel/target';
import { executableOf } from './interpreter.js';
import type { Tf } from './values.js';

export interface TfjsOptions {
  /** Default: `native`, which is `@tensorflow/tfjs-node-gpu`, if that is installed, and otherwise `wasm`. */
  readonly backend?: 'native' | 'wasm';
  /** Your own import of TensorFlow.js, on whichever back end you have chosen. A browser needs it. */
  readonly tf?: object;
}

/** High, so that a training batch goes to TensorFlow.js whole. It also bounds the memory for one batch. */
const SPEED = 1e10;

/** A device that runs kernels as TensorFlow.js operations, in float32. Derivatives are already in the kernel. */
export async function tfjsDevice(options: TfjsOptions = {}): Promise<Device> {
  checkSettings('tfjsDevice', options, ['backend', 'tf']);
  if (options.tf && options.backend) refuse('backend', 'does not apply to your own tf; call tf.setBackend');
  const wanted =
    options.backend === undefined ? undefined : oneOf('backend', options.backend, ['native', 'wasm']);
  const tf = (options.tf as Tf | undefined) ?? (await loadTensorFlow(wanted));
  if (typeof tf.matMul !== 'function') refuse('tf', 'must be TensorFlow.js, as "import * as tf" gives it');
  await tf.ready();
  const backend = tf.getBackend();
  const compile = perKernel<Precision, Executable>((kernel, precision) => {
    if (precision !== 'float32')
      throw new InputError(
        'TensorFlow.js has no float64. Set precision to "float32", or use another device.',
        { field: 'precision' },
      );
    const executable = executableOf(tf, kernel);
    return {
      run(batch, outputs) {
        // The back end is global to TensorFlow.js, and results record which one ran.
        if (tf.getBackend() !== backend)
          refuse(
            'device',
            `was made for the ${backend} back end, but TensorFlow.js is now on ${tf.getBackend()}`,
          );
        return executable.run(batch, outputs);
      },
    };
  });
  return {
    name: 'tfjs',
    features: `${backend} ${tf.version_core}`,
    speed: SPEED,
    sumsWholeBatch: true,
    compile,
  };
}
