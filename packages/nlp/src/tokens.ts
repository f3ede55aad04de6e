// Saved models depend on these rules: a change needs a new FEATURE_VERSION, with the old rules kept.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { decodeHTMLStrict } from 'entities/decode';

export type TokenKind =
  | 'word'
  | 'ticker'
  | 'amount'
  | 'percent'
  | 'basis-points'
  | 'number'
  | 'year'
  | 'mark';

export interface Token {
  /** As written. */
  readonly text: string;
  /** A word in lower case, or what stands for a quantity or a ticker, such as `<amount>` or `<-percent>`. */
  readonly term: string;
  readonly kind: TokenKind;
  /** Of a quantity, with its sign and scale: `$1.5bn` is 1.5e9, `3%` is 0.03 and `25 bps` is 0.0025. Else NaN. */
  readonly value: number;
  /** It closely follows a word such as "not", in the same clause. */
  readonly isNegated: boolean;
}

const TEXT_LIMITS = { characters: 2 ** 24 } as const;

const CURRENCY = String.raw`(?:us)?\p{Sc}|rs\.?|usd|eur|gbp|jpy|chf|inr|sek|cny`;
const PERCENT = '%|per ?cent(?:age points?)?|pct|pc';
const BASIS_POINTS = 'bps?|basis[ -]points?';
const SCALES: readonly (readonly [RegExp, number])[] = [
  [/^(?:k|thousand)$/, 1e3],
  [/^lakhs?$/, 1e5],
  [/^(?:m|mm|mn|mln|million)$/, 1e6],
  [/^(?:cr|crores?)$/, 1e7],
  [/^(?:b|bn|bln|billion)$/, 1e9],
  [/^(?:t|tn|trln|trillion)$/, 1e12],
];
const SCALE = SCALES.map(([pattern]) => pattern.source.slice(1, -1)).join('|');
const LETTER = String.raw`[\p{L}\p{M}\d]`;
const END = `(?!${LETTER})`;

const TOKEN = new RegExp(
  [
    String.raw`((?:https?://|www\.)\S+)`,
    String.raw`(\$[a-z]{1,6}(?:\.[a-z]{1,2})?${END})`,
    // A hyphen is a sign only after a space or a bracket: "3-5%" is a range.
    String.raw`((?<![^\s(:])[-+])?(?:(${CURRENCY}) ?(-)?)?(\d{1,18}(?:,\d{2,3}){0,6}(?:\.\d{1,18})?)` +
      `(?: ?(%|(?:${PERCENT})${END})| ?(${BASIS_POINTS})${END}| ?(${SCALE})${END}|${END})`,
    `(${LETTER}+(?:[&']${LETTER}+)*)`,
    String.raw`[.,;:!?]|\p{Extended_Pictographic}|(?<= )[-|](?= )`,
  ].join('|'),
  'giu',
);

const [SPACE, APOSTROPHE, COMMA, HYPHEN] = [32, 39, 44, 45];
/** Set in a small ASCII letter, and clear in a capital. */
const SMALL = 32;

const isAsciiLetter = (code: number): boolean => (code | SMALL) >= 97 && (code | SMALL) <= 122;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Whether the letters before `end` can only be a word. Before a number, they may be a currency. */
function endsWord(source: string, end: number): boolean {
  if (end === source.length || source.charCodeAt(end) === COMMA) return true;
  if (end + 1 === source.length || source.charCodeAt(end) !== SPACE) return false;
  const next = source.charCodeAt(end + 1);
  return next !== HYPHEN && !isDigit(next);
}

const NEGATORS = /* @__PURE__ */ new Set(
  'no not never without cannot neither nor unlikely fail fails failed unable'.split(' '),
);
const NEGATED_WORDS = 3;
/** Spares most words a look-up. */
const NEGATOR_INITIALS = /* @__PURE__ */ [...NEGATORS].reduce((bits, word) => bits | initialBit(word), 0);

function initialBit(word: string): number {
  return 1 << (word.charCodeAt(0) & 31);
}

export function checkText(text: unknown, field = 'text'): asserts text is string {
  if (typeof text !== 'string') refuse(field, `must be a string, got ${quote(text)}`);
  if (text.length > TEXT_LIMITS.characters) {
    refuse(field, `has ${text.length} characters, over the limit of ${TEXT_LIMITS.characters}`);
  }
}

export function checkTexts(texts: readonly string[], field = 'texts'): void {
  if (!Array.isArray(texts)) refuse(field, `must be a list of strings, got ${quote(texts)}`);
  for (const [row, text] of texts.entries()) {
    if (typeof text !== 'string' || text.length > TEXT_LIMITS.characters) checkText(text, `${field}[${row}]`);
  }
}

/** With HTML entities decoded, and one spelling for characters that have several. */
export function clean(text: string): string {
  const decoded = text.includes('&') ? decodeHTMLStrict(text) : text;
  if (!/[^\t-~]/.test(decoded)) return decoded;
  return decoded
    .normalize('NFKC')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[‐-―−]/g, '-')
    .replace(/\p{Cf}/gu, '');
}

function quantityOf(match: RegExpExecArray): Token {
  const [text, , , outerSign, currency, innerSign, digits, percent, basisPoints, scale] = match;
  const sign = outerSign ?? innerSign ?? '';
  let kind: TokenKind = 'number';
  let value = Number(digits.replaceAll(',', ''));
  if (percent) [kind, value] = ['percent', value / 100];
  else if (basisPoints) [kind, value] = ['basis-points', value / 10_000];
  else if (currency || scale) {
    kind = 'amount';
    if (scale) value *= SCALES.find(([pattern]) => pattern.test(scale.toLowerCase()))?.[1] ?? 1;
  } else if (/^(?:19|20)\d\d$/.test(text)) kind = 'year';
  return { text, term: `<${sign}${kind}>`, kind, value: sign === '-' ? -value : value, isNegated: false };
}

/** The words, quantities, tickers and punctuation of a text. Links are left out. */
export function tokenise(text: string): Token[] {
  checkText(text);
  const source = clean(text);
  const tokens: Token[] = [];
  let negated = 0;
  const addWord = (written: string, lower: string): void => {
    const hasApostrophe = lower.length > 1 && lower.charCodeAt(lower.length - 2) === APOSTROPHE;
    const term = hasApostrophe && lower.endsWith('s') ? lower.slice(0, -2) : lower;
    if (term === 'but' || term === 'only') negated = 0;
    tokens.push({ text: written, term, kind: 'word', value: NaN, isNegated: negated-- > 0 });
    const isNegator = (NEGATOR_INITIALS & initialBit(term)) !== 0 && NEGATORS.has(term);
    if (isNegator || (hasApostrophe && term.endsWith("n't"))) negated = NEGATED_WORDS;
  };
  for (let from = 0; from < source.length;) {
    // Most tokens are plain words, which `TOKEN` would read alike but slowly.
    const start = source.charCodeAt(from) === SPACE ? from + 1 : from;
    let end = start;
    let allSmall = SMALL;
    for (; end < source.length; end++) {
      const code = source.charCodeAt(end);
      if (!isAsciiLetter(code)) break;
      allSmall &= code;
    }
    if (end > start && endsWord(source, end)) {
      const word = source.slice(start, end);
      addWord(word, allSmall ? word : word.toLowerCase());
      from = end;
      continue;
    }
    TOKEN.lastIndex = from;
    const match = TOKEN.exec(source);
    if (!match) break;
    from = TOKEN.lastIndex;
    const written = match[0];
    if (match[10] !== undefined) addWord(written, written.toLowerCase());
    else if (match[6] !== undefined) tokens.push(quantityOf(match));
    else if (match[2] !== undefined) {
      tokens.push({ text: written, term: '<ticker>', kind: 'ticker', value: NaN, isNegated: false });
    } else if (match[1] === undefined) {
      negated = 0;
      tokens.push({ text: written, term: written, kind: 'mark', value: NaN, isNegated: false });
    }
  }
  return tokens;
}

/** The text as models read it: `$ACME won't cut 25 bps` becomes `<ticker> won't not_cut <basis-points>`. */
export function normalise(text: string): string {
  return tokenise(text)
    .map(({ term, isNegated }) => (isNegated ? `not_${term}` : term))
    .join(' ');
}

/** What tells one token from another when the particular ticker or number matters. */
export const spellingOf = ({ kind, term, text }: Token): string =>
  kind === 'word' ? term : text.toLowerCase();
