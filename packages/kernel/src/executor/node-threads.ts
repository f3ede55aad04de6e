import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { StartThread } from './protocol.js';

export const defaultThreads = (): number => availableParallelism();

export const startThread: StartThread = (onResult, onFailure) => {
  // The parent's flags, such as --input-type or a loader, may not suit a worker.
  const worker = new Worker(new URL('./node-worker.js', import.meta.url), { execArgv: [] });
  worker.on('message', onResult).on('error', onFailure);
  worker.on('exit', (code) => onFailure(new Error(`A worker thread stopped with code ${code}.`)));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
};
