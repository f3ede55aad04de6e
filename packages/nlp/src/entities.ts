import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { Phrases } from './phrases.js';
import { type Classifier, type Score, scoreAt } from './scores.js';
import { checkTexts, spellingOf, type Token, tokenise } from './tokens.js';

export interface Entity {
  /** Usually the ticker. `$ID` always links to it. */
  readonly id: string;
  readonly names?: readonly string[];
}

export interface Mention {
  readonly id: string;
  readonly text: string;
  /** Positions in `tokenise(text)` of the first token, and just past the last. */
  readonly start: number;
  readonly end: number;
}

export type EntityLinker = (text: string) => Mention[];

interface Alias {
  readonly id: string;
  /** The case that its first word must have, lest "target" be taken for Target or "all" for ALL. */
  readonly needs: 'capitals' | 'initial' | 'nothing';
  /** Made by dropping a legal form. It gives way to a name that was listed. */
  readonly isShortened: boolean;
}

const LEGAL_FORM =
  /^(?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|ag|se|sa|nv|oyj|ab|asa)$/;
/** Shorter ids, such as A and IT, link only after a dollar sign. */
const SHORTEST_BARE_ID = 3;

const hasCapital = (text: string): boolean => text !== text.toLowerCase();
const hasSmall = (text: string): boolean => text !== text.toUpperCase();
const isPunctuation = ({ term }: Token): boolean => term === '.' || term === ',';

function aliasesOf(entities: readonly Entity[]): Phrases<Alias> {
  if (!Array.isArray(entities)) refuse('entities', `must be a list of { id, names }, got ${quote(entities)}`);
  const aliases = new Phrases<Alias>();
  const add = (id: string, tokens: readonly Token[], isShortened: boolean): void => {
    const written = tokens.map(({ text }) => text).join('');
    const isInitials =
      tokens.length === 1 && hasCapital(written) && !hasSmall(written) && written.length <= 5;
    const needs = isInitials
      ? 'capitals'
      : tokens.length === 1 && hasCapital(written)
        ? 'initial'
        : 'nothing';
    aliases.add(tokens.map(spellingOf), { id, needs, isShortened });
  };
  for (const [row, entity] of entities.entries()) {
    const { id, names = [] } = (entity ?? {}) as Entity;
    if (typeof id !== 'string' || id.trim() === '')
      refuse(`entities[${row}].id`, `must be a name, got ${quote(id)}`);
    checkTexts(names, `entities[${row}].names`);
    aliases.add([`$${id.toLowerCase()}`], { id, needs: 'nothing', isShortened: false });
    for (const name of id.length >= SHORTEST_BARE_ID && /\p{L}/u.test(id) ? [id, ...names] : names) {
      const tokens = tokenise(name);
      for (let end = tokens.length; end > 0; end--) {
        if (isPunctuation(tokens[end - 1])) continue;
        add(
          id,
          tokens.slice(0, end),
          tokens.slice(end).some((token) => !isPunctuation(token)),
        );
        if (!LEGAL_FORM.test(tokens[end - 1].term)) break;
      }
    }
  }
  return aliases;
}

/** Finds your entities in a text, by `$ID`, by id, and by name with or without a legal form such as "Inc." */
export function entityLinker(entities: readonly Entity[]): EntityLinker {
  const aliases = aliasesOf(entities);
  return (text) => {
    const tokens = tokenise(text);
    const isCased = tokens.some((token) => token.kind === 'word' && hasCapital(token.text));
    const fits = ({ needs }: Alias, start: number): boolean => {
      const word = tokens[start].text.replace(/'s$/, '');
      return needs === 'capitals' ? !hasSmall(word) : needs === 'nothing' || !isCased || hasCapital(word);
    };
    return aliases.findIn(tokens.map(spellingOf), fits).flatMap(({ values, start, end }) => {
      const listed = values.filter(({ isShortened }) => !isShortened);
      const ids = new Set((listed.length > 0 ? listed : values).map(({ id }) => id));
      const written = tokens.slice(start, end).map((token) => token.text);
      return [...ids].map((id) => ({ id, text: written.join(' '), start, end }));
    });
  };
}

const TURN = /^(?:[;.!?|]|but|while|whereas|although|though)$/;
const JOINER = /^(?:,|and)$/;
const NOT_A_STATEMENT = /^(?:and|or|the|also|inc|corp|co|ltd|plc)$/;

/**
 * The part of a text that speaks of each entity, by id. A text that names one is kept whole. Otherwise it is cut before
 * each further entity, at the last turn such as ";" or "while", unless nothing has yet been said of the ones before.
 */
export function passagesOf(text: string, linker: EntityLinker): Map<string, string> {
  const mentions = linker(text);
  if (mentions.every(({ id }) => id === mentions[0].id)) return new Map(mentions.map(({ id }) => [id, text]));
  const tokens = tokenise(text);
  const passages = new Map<string, string>();
  let [from, ids] = [0, new Set<string>()];
  const close = (end: number): void => {
    const written = tokens.slice(from, end).map((token) => token.text);
    for (const id of ids)
      passages.set(id, `${passages.has(id) ? `${passages.get(id)} ` : ''}${written.join(' ')}`);
    [from, ids] = [end + 1, new Set()];
  };
  for (const [i, { id, start }] of mentions.entries()) {
    const gapStart = mentions[i - 1]?.end ?? start;
    const gap = tokens.slice(gapStart, start);
    const said = gap.findIndex(
      ({ kind, term }) => kind !== 'mark' && kind !== 'ticker' && !NOT_A_STATEMENT.test(term),
    );
    const turn = gap.findLastIndex(
      ({ term }, k) => TURN.test(term) && (term === ';' || (said >= 0 && k >= said)),
    );
    const cut =
      turn >= 0 ? turn : gap.findLastIndex(({ term }, k) => JOINER.test(term) && said >= 0 && k > said);
    if (cut >= 0) close(gapStart + cut);
    ids.add(id);
  }
  close(tokens.length);
  return passages;
}

export interface EntityScore extends Score {
  readonly id: string;
  /** What was scored. */
  readonly passage: string;
}

/** A score for each entity that the text names. */
export async function scoreEntities(
  model: Classifier,
  text: string,
  linker: EntityLinker,
): Promise<EntityScore[]> {
  const passages = [...passagesOf(text, linker)];
  const scores = await model.scoreBatch(passages.map(([, passage]) => passage));
  return passages.map(([id, passage], row) => ({ id, ...scoreAt(model.labels, scores, row), passage }));
}
