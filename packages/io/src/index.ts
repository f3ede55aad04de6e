export { TABLE_LIMITS } from './limits.js';
