export { describeTextEvaluation, describeTextScores } from '../summary/text.js';
export type { TextColumns } from './columns.js';
export { readEntities } from './entities.js';
export { type RowScore, scoreColumns, type ScoredPiece, type ScoreSettings, scoreTextJob } from './score.js';
export { ScoreTally, type TextScoresResult } from './tally.js';
export { evaluateTextJob, type TextEvaluationResult, type TextTrainResult, trainTextJob } from './train.js';
