import { InputError } from '@kolmo/kernel/errors';

/** Training met a number that is not finite. A solver catches it to name the cause in its own terms. */
export class NotFiniteError extends InputError {}
