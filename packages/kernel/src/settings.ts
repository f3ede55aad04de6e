import { InputError } from './errors.js';
import { didYouMean, quote } from './messages.js';

/** Refuses a setting that `owner` does not have, which would otherwise be ignored in silence. */
export function checkSettings(owner: string, settings: object, known: readonly string[]): void {
  if (typeof settings !== 'object' || settings === null || Array.isArray(settings))
    throw new InputError(`${owner} takes an object of settings, got ${quote(settings)}.`);
  const field = Object.keys(settings).find((key) => !known.includes(key));
  if (field === undefined) return;
  const advice = didYouMean(field, known) || `Its settings are ${known.join(', ')}.`;
  throw new InputError(`${owner} has no setting ${quote(field)}. ${advice}`, { field });
}

export function wholeNumber(field: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${field} must be a whole number from ${least} to ${most}, got ${quote(value)}.`, {
    field,
  });
}

export function positiveNumber(field: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw new InputError(`${field} must be a positive number, got ${quote(value)}.`, { field });
}

export function oneOf<Choice extends string>(
  field: string,
  value: Choice,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value)) return value;
  const fix = typeof value === 'string' ? didYouMean(value, choices) : '';
  throw new InputError(`${field} must be one of ${choices.join(', ')}, got ${quote(value)}. ${fix}`.trim(), {
    field,
  });
}
