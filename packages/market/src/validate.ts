import { didYouMean, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import type * as z from 'zod';
import { fieldName } from './refusal.js';

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

interface Fault {
  readonly path: Path;
  /** The rest of a sentence that begins with the field's name. */
  readonly text: string;
  /** Misspelt fields come first, because they explain the missing ones. */
  readonly misspelt?: boolean;
}

const MOST_FAULTS_SHOWN = 5;

/**
 * Checks `value` against a zod schema and returns the parsed value. Otherwise throws an `InputError` that
 * names the field (below `name`, if given), the value and the likely fix.
 *
 * A schema's own message should go on from the field's name: "must be positive". The value is added to it
 * unless the message already has the word "got".
 */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  name = '',
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;

  const faults = result.error.issues
    .flatMap((issue) => faultsOf(issue, [], value))
    .sort((a, b) => Number(b.misspelt ?? false) - Number(a.misspelt ?? false));
  const lines = faults.slice(0, MOST_FAULTS_SHOWN).map(({ path, text }) => {
    const sentence = `${fieldName(name, path) || 'The input'} ${text}`;
    return /[.?]$/.test(sentence) ? sentence : `${sentence}.`;
  });
  if (faults.length > lines.length) lines.push(`There are ${faults.length - lines.length} more faults.`);
  const field = fieldName(name, faults[0].path);
  throw new InputError(lines.join('\n'), field ? { field } : {});
}

function faultsOf(issue: Issue, parent: Path, root: unknown): Fault[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(', ');
    return issue.keys.map((key) => ({
      path: [...path, key],
      text: `is not a known field. ${didYouMean(key, known) || `The fields are ${issue.message}`}`,
      misspelt: true,
    }));
  }
  const value = path.reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown>)?.[key], root);
  let { message } = issue;
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    // The branches that accept this kind of value are the ones that the user meant.
    const meant = issue.errors.filter((issues) => !issues.some(isWrongKind));
    if (meant.length > 0) {
      const closest = meant.reduce((best, issues) => (issues.length < best.length ? issues : best));
      return closest.flatMap((inner) => faultsOf(inner, path, root));
    }
    message = alternatives(issue.errors.flat());
  }
  if (/\bgot\b/.test(message)) return [{ path, text: message }];
  if (value === undefined) {
    return [{ path, text: message.startsWith('must') ? `is missing: it ${message}` : message }];
  }
  const isWhole = issue.code === 'custom' && typeof value === 'object';
  return [
    { path, text: isWhole ? message : `${message}, got ${quote(value)}. ${likelyFix(issue, value)}`.trim() },
  ];
}

function isWrongKind(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === 'invalid_union') {
    return issue.errors.length > 0 && issue.errors.every((issues) => issues.some(isWrongKind));
  }
  return (issue.code === 'invalid_type' && issue.expected !== 'int') || issue.code === 'invalid_value';
}

function leaves(issue: Issue): Issue[] {
  return issue.code === 'invalid_union' && issue.errors.length > 0
    ? issue.errors.flat().flatMap(leaves)
    : [issue];
}

function alternatives(issues: Issue[]): string {
  const kinds = issues.flatMap(leaves).filter(isWrongKind);
  return `must be ${[...new Set(kinds.map(({ message }) => message.replace(/^must be /, '')))].join(' or ')}`;
}

function likelyFix(issue: Issue, value: unknown): string {
  // A Date cannot say whether it means a day or an instant, nor in which zone.
  if (value instanceof Date)
    return 'Write a date as text: "2027-06-18", or for an instant what toISOString() gives';
  if (typeof value === 'string') {
    const kinds = leaves(issue);
    if (kinds.some((kind) => kind.code === 'invalid_type' && kind.expected === 'number')) {
      const number = Number.parseFloat(value.replace(',', '.'));
      if (Number.isFinite(number) && value.endsWith('%')) return `Write it as a decimal: ${percent(number)}`;
      if (/^[-+]?[\d.]*\d,\d+$/.test(value)) return 'Write a point as the decimal mark, and no separators';
      if (value.trim() !== '' && Number.isFinite(Number(value))) return 'Leave out the quotation marks';
    }
    return didYouMean(value, kinds.flatMap(choicesOf).map(String));
  }
  const limit = issue.code === 'too_big' ? issue.maximum : issue.code === 'too_small' ? issue.minimum : 0;
  const bound = Math.abs(Number(limit));
  if (typeof value === 'number' && bound > 0 && bound <= 10 && !(issue.code === 'too_small' && limit > 0)) {
    if (Math.abs(value) >= 2 * bound && Math.abs(value) <= 100 * bound) {
      return `If that is a percentage, write ${percent(value)}`;
    }
  }
  return '';
}

function percent(value: number): number {
  return Number((value / 100).toPrecision(12));
}

function choicesOf(issue: Issue | z.core.$ZodRawIssue): readonly unknown[] {
  if (issue.code === 'invalid_value') return issue.values;
  return 'options' in issue && Array.isArray(issue.options) ? issue.options : [];
}

const KINDS: Record<string, string> = {
  number: 'a finite number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Kolmo's wording for zod's built-in checks. A message set on the schema takes precedence. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case 'too_small':
      return bounded(issue.origin, issue.inclusive ? 'at least' : 'above', issue.minimum);
    case 'too_big':
      return bounded(issue.origin, issue.inclusive ? 'at most' : 'below', issue.maximum);
    case 'not_multiple_of':
      return `must be a multiple of ${issue.divisor}`;
    case 'unrecognized_keys':
      // Only here is the object's schema at hand, so the message carries its keys to `faultsOf`.
      return Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}).join(', ');
    case 'invalid_value':
    case 'invalid_union': {
      const choices = choicesOf(issue).map(quote);
      if (choices.length === 0) return 'must have one of the allowed forms';
      return choices.length > 2 ? `must be one of ${choices.join(', ')}` : `must be ${choices.join(' or ')}`;
    }
    default:
      return 'is not valid';
  }
}

function bounded(origin: string, relation: string, limit: number | bigint): string {
  if (origin === 'array') return `must have ${relation} ${limit} ${limit === 1 ? 'entry' : 'entries'}`;
  if (origin === 'string')
    return `must have ${relation} ${limit} ${limit === 1 ? 'character' : 'characters'}`;
  return `must be ${relation} ${limit}`;
}
