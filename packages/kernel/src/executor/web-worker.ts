import { serve } from './protocol.js';

const handle = serve((result, transfer) => postMessage(result, { transfer }));
addEventListener('message', ({ data }) => handle(data));
