export { drawNormalPair, drawNormals, drawUniform, normalOfBits, uniformOfBits } from './draws.js';
export { drawBits, randomStream, seedParameters } from './stream.js';
export type { RandomStream, RandomStreamOptions } from './stream.js';
