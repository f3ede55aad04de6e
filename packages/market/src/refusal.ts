import { InputError } from '@kolmo/kernel/errors';

/** A fault found where the field's name is not known. Its message goes on from that name: "must be ...". */
export class Refusal extends Error {
  /** The way from the named field down to the faulty one. */
  readonly path: (string | number)[] = [];
}

/** Runs `compute`, and places any refusal of its below `path`. */
export function below<Result>(path: readonly (string | number)[], compute: () => Result): Result {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Refusal) error.path.unshift(...path);
    throw error;
  }
}

export function fieldName(name: string, path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key).slice(0, 60)}`));
  return (name + steps.join('')).replace(/^\./, '');
}

/** Runs `compute`, and turns any refusal of its into an `InputError` about the field `name`. */
export function named<Result>(name: string, compute: () => Result): Result {
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const field = fieldName(name, error.path);
    throw new InputError(`${field} ${error.message}.`, { field });
  }
}
