import { distance } from 'fastest-levenshtein';

const LONGEST_QUOTE = 60;

/** A user's value as it appears in a message: short, on one line, with control characters escaped. */
export function quote(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === 'function') return 'a function';
  if (value instanceof Date) return 'a Date';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** `Did you mean "strike"?` for the choice that `word` most likely misspells, or '' if none is near. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  const typed = plain(word.slice(0, LONGEST_QUOTE));
  let best = '';
  let bestDistance = typed.length < 3 ? 1 : typed.length < 5 ? 2 : 3;
  for (const choice of choices) {
    const candidate = plain(choice);
    const isShortened = typed.length >= 3 && candidate.startsWith(typed);
    const isShuffled = candidate.length === typed.length && sorted(candidate) === sorted(typed);
    const apart = Math.min(distance(typed, candidate), isShuffled ? 1 : isShortened ? 1.5 : Infinity);
    if (apart < bestDistance) [best, bestDistance] = [choice, apart];
  }
  return best && `Did you mean ${quote(best)}?`;
}

function sorted(text: string): string {
  return text.split('').sort().join('');
}

/** `a, b and c`, with a count in place of what comes after the first `most`. */
export function list(items: readonly (string | number)[], most = 5): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** `line 4`, or `lines 4, 7, 9 and 120 more`. */
export function listLines(lines: readonly number[]): string {
  const distinct = [...new Set(lines)];
  return `${distinct.length === 1 ? 'line' : 'lines'} ${list(distinct, 3)}`;
}
