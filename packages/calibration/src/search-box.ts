// Merges a model's defaults with the caller's start, bounds and fixed values.
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel';
import type { CalibrationModel, Smiles } from './model.js';

type PerParameter<Name extends string, Each> = Readonly<Partial<Record<Name, Each>>> | undefined;

export interface SearchSettings<Name extends string = string> {
  /** Parameters left out start from values read off the quotes. */
  readonly start?: PerParameter<Name, number>;
  readonly bounds?: PerParameter<Name, readonly [lower: number, upper: number]>;
  /** Parameters held at these values. */
  readonly fixed?: PerParameter<Name, number>;
}

/** In the model's order. A fixed parameter's bounds meet. */
export interface SearchBox extends Readonly<Record<'lower' | 'upper' | 'scale', readonly number[]>> {
  readonly starts: readonly (readonly number[])[];
}

function refuse(field: string, message: string): never {
  throw new InputError(`${field} ${message}`, { field });
}

export function searchBox(model: CalibrationModel, settings: SearchSettings, smiles: Smiles): SearchBox {
  const names = Object.keys(model.parameters);
  for (const field of ['start', 'bounds', 'fixed'] as const) {
    const unknown = Object.keys(settings[field] ?? {}).find((name) => !names.includes(name));
    if (unknown === undefined) continue;
    const hint = didYouMean(unknown, names) || `The parameters are ${list(names, Infinity)}.`;
    throw new InputError(`${field} names ${quote(unknown)}, which is not a parameter. ${hint}`, { field });
  }

  const ranges = names.map((name) => {
    const [fixed, start, usual] = [settings.fixed?.[name], settings.start?.[name], model.parameters[name]];
    if (fixed !== undefined) return { lower: fixed, upper: fixed };
    const [lower, upper] = settings.bounds?.[name] ?? [usual.lower, usual.upper];
    if (lower > upper) refuse(`bounds.${name}`, `must be [lower, upper], got [${lower}, ${upper}].`);
    if (start !== undefined && (start < lower || start > upper)) {
      refuse(
        `start.${name}`,
        `must lie in [${lower}, ${upper}], got ${start}. Change it, or set bounds.${name}.`,
      );
    }
    return { lower, upper };
  });
  const [lower, upper] = [ranges.map((range) => range.lower), ranges.map((range) => range.upper)];
  if (settings.fixed) {
    const allowed = names.map((name) => settings.fixed?.[name] ?? model.parameters[name].lower);
    model.build(named(names, allowed), 'fixed');
  }
  if (settings.bounds) for (const side of [lower, upper]) model.build(named(names, side), 'bounds');

  const starts = model
    .starts(smiles)
    .map((guess) =>
      names.map((name, j) => Math.min(Math.max(settings.start?.[name] ?? guess[name], lower[j]), upper[j])),
    );
  const distinct = new Map(starts.map((start) => [start.join(), start]));
  return {
    lower,
    upper,
    scale: names.map((name) => model.parameters[name].scale),
    starts: [...distinct.values()],
  };
}

export const named = (names: readonly string[], values: ArrayLike<number>): Record<string, number> =>
  Object.fromEntries(names.map((name, j) => [name, values[j]]));
