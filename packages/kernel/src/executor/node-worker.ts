import { parentPort } from 'node:worker_threads';
import { buffersOf, serve } from './protocol.js';

const answer = serve();
parentPort!.on('message', (request) => {
  const result = answer(request);
  parentPort!.postMessage(result, buffersOf(result.outputs));
});
