// `@kolmo/jobs/parts`: what reports are made of, for a page that lays them out itself. All text in them is escaped.
export { productOf } from '../model-details.js';
export { boundFacts } from '../summary/bounds.js';
export { count, duration, significant } from '../summary/format.js';
export { describeModel, pointFacts } from '../summary/point.js';
export { sourceOf } from './chain.js';
export { evenly } from './chart.js';
export { convergenceFigure, type Estimate } from './convergence.js';
export { type Content, markup, textOf } from './html.js';
export { sections, tiles } from './page.js';
export { policyFigures } from './policy.js';
export { smileFigure } from './smiles.js';
export { quoteSections, surfaceFigures, surfaceHeadline } from './surface.js';
