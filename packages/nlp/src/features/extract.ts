import type { Token } from '../tokens.js';
import { Cue, cueAt } from './cues.js';
import { hashOf, mix, withCharacter } from './hash.js';

/** Of the tokens, cues and features. Model files record it. */
export const FEATURE_VERSION = 1;

/** Each family of features has a length of its own in a text's vector. A hash's lowest two bits name its family. */
export const FAMILIES = ['words', 'characters', 'pairs', 'cues'] as const;
export type Family = (typeof FAMILIES)[number];
export const familyOf = (hash: number): number => hash & 3;
const [WORDS, CHARACTERS, PAIRS, CUES] = [0, 1, 2, 3];

/** Receives a feature, and the positions of the two tokens that it comes from, which may be the same. */
export interface FeatureSink {
  add(hash: number, first: number, second: number): void;
}

const inFamily = (family: number, hash: number): number => (hash << 2) | family;

const SPACE = 32;
const GRAM = { shortest: 2, longest: 5 };
const STEM_LETTERS = 5;
const PAIR_REACH = 3;
const CUE_REACH = 4;
/** Keep features of different meaning apart. */
const [NEGATED, START, TICKER, BEFORE, AFTER, SEQUENCE, BALANCE] = [101, 102, 103, 104, 105, 106, 107];

/** Single terms and neighbouring ones. */
function addWords(tokens: readonly Token[], sink: FeatureSink): void {
  let previous = START;
  for (let i = 0; i < tokens.length; i++) {
    const { term, text, kind, isNegated } = tokens[i];
    const hash = hashOf(term);
    sink.add(inFamily(WORDS, mix(isNegated ? NEGATED : 0, hash)), i, i);
    sink.add(inFamily(WORDS, mix(previous, hash)), Math.max(i - 1, 0), i);
    if (kind === 'ticker') sink.add(inFamily(WORDS, mix(TICKER, hashOf(text.toLowerCase()))), i, i);
    previous = hash;
  }
}

/** Runs of letters inside a word that has a space at each end. */
function addCharacters(tokens: readonly Token[], sink: FeatureSink): void {
  for (let i = 0; i < tokens.length; i++) {
    const { term, kind } = tokens[i];
    if (kind !== 'word') continue;
    for (let start = -1; start < term.length; start++) {
      let hash = withCharacter(START, start < 0 ? SPACE : term.charCodeAt(start));
      const last = Math.min(start + GRAM.longest - 1, term.length);
      for (let end = start + 1; end <= last; end++) {
        hash = mix(hash, end < term.length ? term.charCodeAt(end) : SPACE);
        if (end - start + 1 >= GRAM.shortest) sink.add(inFamily(CHARACTERS, hash), i, i);
      }
    }
  }
}

/** Stems with a few words between them. */
function addPairs(stems: readonly number[], sink: FeatureSink): void {
  for (let i = 0; i < stems.length; i++) {
    for (let j = Math.max(i - PAIR_REACH, 0); j < i; j++) {
      sink.add(inFamily(PAIRS, mix(stems[j], stems[i])), j, i);
    }
  }
}

const LEANING: Readonly<Record<number, number>> = {
  [Cue.up]: 1,
  [Cue.good]: 1,
  [Cue.higher]: 1,
  [Cue.down]: -1,
  [Cue.bad]: -1,
  [Cue.lower]: -1,
};

/** Each cue alone, after the cue before it, and beside the stems around it. */
function addCues(tokens: readonly Token[], stems: readonly number[], sink: FeatureSink): void {
  let [previous, previousAt, balance] = [START, -1, 0];
  for (let i = 0; i < tokens.length; i++) {
    const cue = cueAt(tokens, i);
    if (cue === Cue.none) continue;
    const hash = mix(tokens[i].isNegated ? NEGATED : START, cue);
    sink.add(inFamily(CUES, hash), i, i);
    sink.add(inFamily(CUES, mix(mix(SEQUENCE, previous), hash)), previousAt < 0 ? i : previousAt, i);
    [previous, previousAt] = [hash, i];
    if (cue === Cue.measure) continue;
    balance += (LEANING[cue] ?? 0) * (tokens[i].isNegated ? -1 : 1);
    for (let j = Math.max(i - CUE_REACH, 0); j <= i + CUE_REACH && j < tokens.length; j++) {
      if (j !== i) sink.add(inFamily(PAIRS, mix(mix(j < i ? BEFORE : AFTER, hash), stems[j])), i, j);
    }
  }
  if (balance !== 0) sink.add(inFamily(CUES, mix(BALANCE, Math.sign(balance))), previousAt, previousAt);
}

/** `weights` are by family. One of weight 0 is not worked out. */
export function extract(tokens: readonly Token[], weights: ArrayLike<number>, sink: FeatureSink): void {
  if (weights[WORDS] > 0) addWords(tokens, sink);
  if (weights[CHARACTERS] > 0) addCharacters(tokens, sink);
  if (weights[PAIRS] === 0 && weights[CUES] === 0) return;
  const stems = tokens.map(({ term }) => hashOf(term, Math.min(term.length, STEM_LETTERS)));
  if (weights[PAIRS] > 0) addPairs(stems, sink);
  if (weights[CUES] > 0) addCues(tokens, stems, sink);
}
