export { JOB_LIMITS } from '../json-file.js';
export { contributionTable, describeRisk } from '../summary/risk.js';
export { readRiskJob, riskJob, type RiskJobOptions, type RiskJobResult, type TableMeasures } from './risk.js';
export { type RiskFiles, type RiskJob, riskSchema } from './schema.js';
export { type Holding, riskTrade, shareTrade } from './trade.js';
