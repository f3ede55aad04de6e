// What a user asks for, in a form that serves the library, the command and a page alike.
import { mean } from '@kolmo/math/mean';
import type { CommandName } from './calls.js';

export type Flags = Readonly<Record<string, string | number>>;

export interface Request {
  readonly command: CommandName;
  /** Contents by name. The first is the command's operand. */
  readonly files: Readonly<Record<string, string | Uint8Array>>;
  /** The operands, if there is more than one. */
  readonly operands?: readonly string[];
  /** Named as the command's flags are. */
  readonly flags?: Flags;
}

/** A request whose files have been saved. */
export interface Task extends Required<Omit<Request, 'files'>> {
  readonly files: readonly string[];
  /** A path in the result, such as `quotes.volatility`. */
  readonly answer: string;
}

export interface Timing {
  readonly seconds: number;
  /** Over all threads, and the C compiler too. */
  readonly cpuSeconds: number;
  readonly answer: number;
}

const spread = (value: unknown): unknown[] =>
  Array.isArray(value) || value instanceof Float64Array ? Array.from(value) : [value];

/** The mean of the numbers at a path, which may lead through lists. */
export function answerIn(result: unknown, path: string): number {
  const numbers = path
    .split('.')
    .reduce(
      (values, key) => values.flatMap((value) => spread((value as Record<string, unknown>)?.[key])),
      [result],
    )
    .filter((value) => Number.isFinite(value)) as number[];
  if (numbers.length === 0) throw new Error(`The result has no number at ${path}.`);
  return mean(numbers);
}
