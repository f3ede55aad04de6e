import { InputError } from '@kolmo/kernel/errors';

export function loadTensorFlow(): Promise<never> {
  const message =
    'In a browser, import TensorFlow.js yourself, choose its back end, and call tfjsDevice({ tf }).';
  return Promise.reject(new InputError(message, { field: 'tf' }));
}
