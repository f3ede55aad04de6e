export { drawNormalPair, drawNormals, drawUniform } from './draws.js';
export { drawBits, randomStream, seedParameters } from './stream.js';
export type { RandomStream, RandomStreamOptions } from './stream.js';
