// What desks write in columns such as Type, Style and Side. One cell may say several things: "American put".
import { plainName } from '@kolmo/io';
import { catalogues } from './fields.js';

export interface Said {
  readonly type?: string;
  /** "European" also describes how a barrier or a swaption is exercised, so it yields to another type. */
  readonly isEuropean?: true;
  /** A plain call or put, whatever the job's own product is. */
  readonly isPlain?: true;
  readonly right?: string;
  readonly side?: string;
  readonly barrierType?: string;
  readonly direction?: 'buy' | 'sell';
}

const SPELLINGS: readonly (readonly [words: string, said: Said])[] = [
  ['call calls c', { right: 'call' }],
  ['put puts p', { right: 'put' }],
  ['payer pay payfixed', { side: 'payer' }],
  ['receiver receive rec receivefixed', { side: 'receiver' }],
  ['buy bought long', { direction: 'buy' }],
  ['sell sold short', { direction: 'sell' }],
  ['european euro eu e', { isEuropean: true }],
  ['amer am a', { type: 'american' }],
  ['berm bermuda', { type: 'bermudan' }],
  ['binary cashornothing', { type: 'digital' }],
  ['assetornothing', { type: 'asset-digital' }],
  ['autocall', { type: 'autocallable' }],
  ['irs', { type: 'swap' }],
  ['zerocouponbond zcb', { type: 'zero-bond' }],
  ['downandout downout do', { type: 'barrier', barrierType: 'down-and-out' }],
  ['downandin downin di', { type: 'barrier', barrierType: 'down-and-in' }],
  ['upandout upout uo', { type: 'barrier', barrierType: 'up-and-out' }],
  ['upandin upin ui', { type: 'barrier', barrierType: 'up-and-in' }],
  ['vanilla plain', { isPlain: true }],
  ['option options opt equity', {}],
];

const STYLE = /style|exercise/;
/** Letters whose meaning depends on the column's name. */
const LETTERS: readonly (readonly [column: RegExp, letters: Readonly<Record<string, string>>])[] = [
  [/^pay/, { p: 'payer', r: 'receiver' }],
  [/^(?:side|direction|buysell|bs|longshort|position)$/, { b: 'buy', s: 'sell', l: 'long' }],
  [STYLE, { b: 'bermudan' }],
];

let meanings: ReadonlyMap<string, Said> | undefined;

const dictionary = (): ReadonlyMap<string, Said> =>
  (meanings ??= new Map([
    ...[...catalogues().product.keys()].map((type): [string, Said] => [plainName(type), { type }]),
    ...SPELLINGS.flatMap(([words, said]) => words.split(' ').map((word): [string, Said] => [word, said])),
  ]));

/** What each distinct cell of a column says. */
export const saidIn = (cells: readonly string[], column: string): Map<string, Said | undefined> =>
  new Map(Array.from(new Set(cells), (cell) => [cell, saidBy(cell, column)]));

export const knownWords = (): string[] => [...dictionary().keys()].filter((word) => word.length > 2);

/** What both say, or else the first thing on which they differ. */
export function together(one: Said, other: Said): Said | string {
  for (const key in other) {
    const [was, is] = [one[key as keyof Said], other[key as keyof Said]];
    if (was !== undefined && was !== is) return `both ${was} and ${is}`;
  }
  return { ...one, ...other };
}

const MOST_WORDS = 8;

/** Nothing if a word is unknown, or two contradict each other. */
export function saidBy(cell: string, column = ''): Said | undefined {
  const letters = cell.length === 1 ? LETTERS.find(([name]) => name.test(column))?.[1] : undefined;
  const words = (letters?.[cell.toLowerCase()] ?? cell)
    .split(/[^\p{L}\p{N}]+/u, MOST_WORDS + 1)
    .map(plainName)
    .filter(Boolean);
  if (words.length === 0 || words.length > MOST_WORDS) return undefined;
  let said: Said | string = {};
  for (let start = 0; start < words.length;) {
    // The longest phrase first, so that "bond option" is not a bond.
    let end = words.length;
    while (end > start && !dictionary().has(words.slice(start, end).join(''))) end--;
    if (end === start) return undefined;
    said = together(said, dictionary().get(words.slice(start, end).join(''))!);
    if (typeof said === 'string') return undefined;
    start = end;
  }
  return said.isEuropean && !STYLE.test(column) ? { ...said, isPlain: true } : said;
}
