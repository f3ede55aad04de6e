import { refuse } from '@kolmo/kernel/errors';
import { Phrases } from './phrases.js';
import { checkTexts, spellingOf, tokenise } from './tokens.js';

export interface LexiconScore {
  /** Tokens other than punctuation. */
  readonly words: number;
  /** Matches by list, without the negated ones, and those alone. */
  readonly counts: Readonly<Record<string, number>>;
  readonly negated: Readonly<Record<string, number>>;
  /**
   * From -1 to 1, if there are lists named `positive` and `negative`: the difference of their matches over the sum,
   * or 0 with none. A negated positive word counts as negative, and a negated negative one as nothing.
   */
  readonly tone?: number;
  readonly matches: readonly { readonly text: string; readonly list: string; readonly isNegated: boolean }[];
}

/** Scores texts by your own lists of words and phrases, in any case. */
export function lexicon(lists: Readonly<Record<string, readonly string[]>>): (text: string) => LexiconScore {
  const names = Object.keys(lists ?? {});
  if (names.length === 0)
    refuse('lists', 'must hold at least one list of words, such as { positive: ["gain"] }');
  const phrases = new Phrases<string>();
  for (const name of names) {
    checkTexts(lists[name], name);
    for (const phrase of lists[name]) phrases.add(tokenise(phrase).map(spellingOf), name);
  }
  const [positive, negative] = ['positive', 'negative'].map((side) =>
    names.find((name) => name.toLowerCase() === side),
  );

  return (text) => {
    const tokens = tokenise(text);
    const [counts, negated] = [0, 1].map(() => Object.fromEntries(names.map((name) => [name, 0])));
    const matches = phrases.findIn(tokens.map(spellingOf)).flatMap(({ values, start, end }) => {
      const written = tokens.slice(start, end).map((token) => token.text);
      return values.map((list) => ({ text: written.join(' '), list, isNegated: tokens[start].isNegated }));
    });
    for (const { list, isNegated } of matches) (isNegated ? negated : counts)[list]++;
    const score = { words: tokens.filter(({ kind }) => kind !== 'mark').length, counts, negated, matches };
    if (!positive || !negative) return score;
    const [good, bad] = [counts[positive], counts[negative] + negated[positive]];
    return { ...score, tone: (good - bad) / (good + bad || 1) };
  };
}
