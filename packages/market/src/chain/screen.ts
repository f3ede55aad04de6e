import { formatDay } from '@kolmo/io';
import { list, listLines } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { groupBy } from '../tables/collections.js';
import { type Draft, type Objection, type Reading, sift } from './draft.js';

/** Rejects the quotes that are useless whatever the market, and gives the others their `mid`. */
export function screenQuotes(drafts: readonly Draft[], reading: Reading): Draft[] {
  const hasSpreads = reading.layout.blocks[0].bid !== undefined;
  const kept = sift(reading, drafts, (draft) => objectToContract(draft) ?? objectToQuote(draft, hasSpreads));
  if (hasSpreads) for (const draft of kept) draft.mid = (draft.bid + draft.ask) / 2;
  return kept;
}

function objectToContract({ fault, strike, expiry, expiryDate }: Draft): Objection | undefined {
  if (fault) return ['unreadable', fault];
  if (!(strike > 0))
    return ['unreadable', Number.isNaN(strike) ? 'there is no strike' : `the strike is ${strike}`];
  if (expiry > LONGEST_EXPIRY) return ['unreadable', `the expiry is more than ${LONGEST_EXPIRY} years away`];
  if (expiry === 0) return ['expired', 'it expires on the day of the quotes'];
  if (expiry < 0)
    return ['expired', expiryDate ? `it expired on ${formatDay(expiryDate.day)}` : 'it has expired'];
  return undefined;
}

const LONGEST_EXPIRY = 100;

function objectToQuote({ bid, ask, mid }: Draft, hasSpreads: boolean): Objection | undefined {
  if (bid < 0 || ask < 0 || mid < 0) return ['no-quote', 'the quote is negative'];
  if (!hasSpreads) return mid > 0 ? undefined : ['no-quote', 'there is no quote'];
  if (!(bid > 0)) return ask > 0 ? ['no-bid', 'there is no bid'] : ['no-quote', 'there is no bid or ask'];
  if (!(ask > 0)) return ['no-ask', 'there is no ask'];
  return bid > ask ? ['crossed', `the bid ${bid} is above the ask ${ask}`] : undefined;
}

/** Drafts of one expiry share a key, even before the years to it are known. */
export function expiryKey({ expiry, expiryDate }: Draft): number {
  return expiryDate?.day ?? expiry;
}

/** Rejects copies of a quote, and quotes that a later one of the same contract replaces. */
export function dropRepeats(
  drafts: readonly Draft[],
  reading: Reading,
  quotedAt: readonly number[] = [],
): Draft[] {
  const objections = new Map<Draft, Objection>();
  const conflicts: Draft[] = [];
  const roots = new Set<string>();
  const timeOf = (draft: Draft): number => quotedAt[draft.row] || 0;
  for (const slice of groupBy(drafts, expiryKey).values()) {
    for (const same of groupBy(slice, ({ right, strike }) => (right === 'put' ? -strike : strike)).values()) {
      if (same.length === 1) continue;
      const classes = groupBy(same, (draft) => draft.optionClass);
      for (const [root, quotes] of classes) {
        if (classes.size > 1 && quotes[0].contract) roots.add(root);
        const [latest] = quotes.sort((a, b) => timeOf(b) - timeOf(a));
        const seen = new Map<string, Draft>();
        for (const draft of quotes) {
          const original = seen.get(`${draft.bid} ${draft.mid}`);
          if (timeOf(draft) < timeOf(latest))
            objections.set(draft, ['duplicate', `line ${latest.line} is a later quote`]);
          else if (original) objections.set(draft, ['duplicate', `it repeats line ${original.line}`]);
          else seen.set(`${draft.bid} ${draft.mid}`, draft);
        }
        if (seen.size > 1) for (const draft of seen.values()) conflicts.push(draft);
      }
    }
  }
  if (roots.size > 1) {
    reading.notes.push(
      `${list([...roots])} share some expiry dates. Both are kept, with one time and forward for each date.`,
    );
  }
  if (conflicts.length > 0) reportConflicts(conflicts, drafts.length, reading);
  return sift(reading, drafts, (draft) => objections.get(draft));
}

function reportConflicts(conflicts: readonly Draft[], total: number, { table, notes }: Reading): void {
  const lines = listLines(conflicts.map((draft) => draft.line));
  if (conflicts.length * 2 > total) {
    const fix = conflicts[0].right
      ? 'Add a column "date" or "root" that tells them apart.'
      : 'If it holds calls and puts, add a column "right" that says which is which.';
    throw new InputError(
      `${table.name} has different quotes for the same strike and expiry (${lines}). ${fix}`,
      { line: conflicts[0].line },
    );
  }
  notes.push(`Some contracts have several different quotes (${lines}). All are kept.`);
}
