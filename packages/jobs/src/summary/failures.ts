import { count } from './format.js';

interface FailedRow {
  readonly line: number;
  readonly reason: string;
  readonly id?: string;
}

export function failureNotes(failures: readonly FailedRow[], most: number): string[] {
  const reasons = failures
    .slice(0, most)
    .map(
      ({ line, id = `line ${line}`, reason }) =>
        `Line ${line}${id === `line ${line}` ? '' : `, ${id}`}: ${reason}`,
    );
  const more = failures.length - most;
  return more > 0 ? [...reasons, `${count(more)} more failed. --json lists them all.`] : reasons;
}
