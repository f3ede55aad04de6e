export {
  type Dependence,
  dependence,
  type DependenceOptions,
  type MeasureName,
  MEASURES,
  takesCategories,
} from './measures.js';
export { qValues, type RankedFeature, rankFeatures, type RankOptions } from './ranking.js';
export { type DependenceTest, testDependence, type TestOptions } from './significance.js';
export type { Values, Variable } from './variables.js';
