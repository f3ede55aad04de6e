export { InputError, type Place } from './errors.js';
