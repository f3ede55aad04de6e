import { buffersOf, serve } from './protocol.js';

const answer = serve();
addEventListener('message', ({ data }) => {
  const result = answer(data);
  postMessage(result, { transfer: buffersOf(result.outputs) });
});
