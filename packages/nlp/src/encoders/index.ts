export type { Heads, TaskHead } from '../heads/heads.js';
export { loadHeads } from '../heads/heads.js';
export { type HeadsData, type HeadsOptions, trainHeads } from '../heads/train.js';
export type { Encoder } from './encoder.js';
export { staticEncoder } from './static.js';
export { transformerClassifier, transformerEncoder, type TransformerSource } from './transformer.js';
