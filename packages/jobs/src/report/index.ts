// Each report is a whole HTML page. Vega loads when the first chart is drawn.
export { backtestReport } from './backtest.js';
export { calibrationReport } from './calibration.js';
export { impliedVolReport } from './chain.js';
export { comparisonReport } from './compare.js';
export { dependenceReport } from './dependence.js';
export { exposureReport } from './exposure.js';
export { learningReport } from './learn.js';
export { plotsOf } from './plots.js';
export { predictionReport } from './predict.js';
export { priceReport } from './price.js';
export { riskReport } from './risk.js';
export { textEvaluationReport, textScoresReport } from './text.js';
export { surfaceReport } from './surface.js';
export { tradesReport } from './trades.js';
export { trainingReport } from './train.js';
