export {
  type Chunk,
  chunksOf,
  type DocumentOptions,
  type DocumentScore,
  scoreDocument,
} from './documents.js';
export { type DuplicateOptions, findDuplicates, withoutDuplicates } from './duplicates.js';
export { type Entity, entityLinker, type EntityLinker, type EntityScore, type Mention } from './entities.js';
export { passagesOf, scoreEntities } from './entities.js';
export { evaluate, type Evaluation, type LabelEvaluation, type ReliabilityBin } from './evaluate.js';
export { type FeatureOptions, fitTfidf, type Tfidf } from './features/tfidf.js';
export type { SparseRows } from './features/vectoriser.js';
export {
  type EntityEdge,
  entityGraph,
  type EntityGraph,
  type NeighbourOptions,
  neighboursOf,
} from './graph.js';
export { type Label, MOST_LABELS } from './labels.js';
export { lexicon, type LexiconScore } from './lexicon.js';
export type { Explanation, TextModel, TrainingDetails } from './linear/model.js';
export type { Neighbours } from './linear/solve.js';
export { distil, trainClassifier, type TrainingData, type TrainOptions } from './linear/train.js';
export { DEFAULT_MODELS, type DefaultModelName, loadDefaultModel, loadTextModel } from './load.js';
export { type Classifier, type Score, scoreAt, type Scores, tagsOf } from './scores.js';
export { normalise, type Token, tokenise, type TokenKind } from './tokens.js';
