import type { StartThread } from './protocol.js';

export const defaultThreads = (): number => navigator.hardwareConcurrency;

export const startThread: StartThread = (onResult, onFailure) => {
  // Bundlers recognise exactly this form.
  const worker = new Worker(new URL('./web-worker.js', import.meta.url), { type: 'module' });
  worker.addEventListener('message', ({ data }) => onResult(data));
  worker.addEventListener('error', ({ message }) =>
    onFailure(new Error(`A Web Worker failed: ${message ?? 'it could not load'}.`)),
  );
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: () => {},
    stop: () => worker.terminate(),
  };
};
