// Figures as the tables show them.
import { SIZE_NAMES, type Sizes } from './case.js';

export const digits = (x: number, count = 3): string =>
  x.toLocaleString('en-US', { maximumSignificantDigits: count });

export function duration(seconds: number): string {
  if (seconds >= 1) return `${digits(seconds)} s`;
  if (seconds >= 1e-3) return `${digits(1e3 * seconds)} ms`;
  return seconds >= 1e-6 ? `${digits(1e6 * seconds)} µs` : `${digits(1e9 * seconds)} ns`;
}

export const times = (ratio: number): string => `${digits(ratio)}×`;
export const percent = (share: number): string => `${digits(100 * share)}%`;
export const small = (error: number): string => error.toExponential(1);
export const megabytes = (bytes: number): string => `${digits(bytes / 1e6)} MB`;

export const spellSizes = (sizes: Sizes): string =>
  SIZE_NAMES.flatMap((name) => (sizes[name] ? `${name} ${digits(sizes[name], 12)}` : [])).join(', ');
