import { parentPort } from 'node:worker_threads';
import { serve } from './protocol.js';

parentPort!.on(
  'message',
  serve((result, transfer) => parentPort!.postMessage(result, transfer)),
);
