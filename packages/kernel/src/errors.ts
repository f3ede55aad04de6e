/** Where in the user's input a fault lies. Lines and columns count from 1. */
export interface Place {
  /** Dotted path of the argument or job field, such as `model.rho`. */
  readonly field?: string;
  readonly line?: number;
  readonly column?: number;
}

/** The caller's input is at fault. The message names the field, the value and the likely fix. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  readonly place: Place;

  constructor(message: string, place: Place = {}, options?: ErrorOptions) {
    super(message, options);
    this.place = place;
  }
}

/** Throws an `InputError` whose message starts with the field. */
export function refuse(field: string, problem: string): never {
  throw new InputError(`${field} ${problem}.`, { field });
}
