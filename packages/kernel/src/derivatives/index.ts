export { discontinuities } from './discontinuities.js';
export { derivative, forwardDerivatives, type Direction, type ForwardDerivatives } from './forward.js';
export { implicitRoot, type ImplicitRootOptions } from './implicit-root.js';
export { independent } from './inputs.js';
export { gradient, reverseDerivatives, type Gradient, type ReverseOptions } from './reverse.js';
