import { InputError } from '../errors.js';

/** Characters shown on each side of the caret. */
const CONTEXT = 40;

export interface Source {
  readonly text: string;
  readonly field?: string;
}

/** An error that names the place in the formula and shows it with a caret. */
export function faultAt({ text, field }: Source, offset: number, problem: string): InputError {
  const linesBefore = text.slice(0, offset).split('\n');
  const before = linesBefore.at(-1)!;
  const after = text.slice(offset).split('\n', 1)[0];
  const [line, column] = [linesBefore.length, before.length + 1];
  const left = before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before;
  const right = after.length > CONTEXT ? `${after.slice(0, CONTEXT)}…` : after;
  const shown = (left + right).replace(/\p{Cc}/gu, ' ').trimEnd();
  const heading = `${field ?? 'formula'}, line ${line}, column ${column}: ${problem}`;
  return new InputError(`${heading}\n  ${shown}\n  ${' '.repeat(left.length)}^`, { field, line, column });
}
