// MinHash with banding finds candidates in time linear in the texts, and each is then compared exactly.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings } from '@kolmo/kernel/settings';
import { cueAt } from './features/cues.js';
import { HashIndex, hashOf, mix } from './features/hash.js';
import { checkTexts, spellingOf, tokenise } from './tokens.js';

export interface DuplicateOptions {
  /** The least share of their words and word pairs that two texts have in common, from 0.7 to 1. Default 0.75. */
  readonly similarity?: number;
}

/** A pair at similarity s shares a band with probability 1 - (1 - s⁴)¹⁶: 99.8% at 0.75. */
const [BANDS, BAND_SIZE] = [16, 4];
/** Of the texts in a band, the latest are compared. A template with countless fillings then costs no more. */
const MOST_COMPARED = 8;
/** Up to this length one word of direction or one figure makes different news. */
const HEADLINE_TOKENS = 60;

/** Sorted and distinct. `gist` stands for the words of direction, negation, figures and tickers of a short text. */
function shinglesOf(text: string): { shingles: Int32Array; gist: number } {
  const tokens = tokenise(text.replace(/^RT @\w+:?/, '')).filter(({ kind }) => kind !== 'mark');
  const hashes = tokens.map((token) =>
    hashOf(Number.isNaN(token.value) ? spellingOf(token) : `${token.value}`),
  );
  const pairs = hashes.slice(1).map((hash, i) => mix(hashes[i], hash));
  let gist = 0;
  for (let i = 0; i < tokens.length && tokens.length <= HEADLINE_TOKENS; i++) {
    const cue = tokens[i].kind === 'word' ? cueAt(tokens, i) : hashes[i];
    if (cue !== 0 || tokens[i].isNegated) gist = mix(gist, cue + Number(tokens[i].isNegated) * 64);
  }
  return { shingles: Int32Array.from(new Set([...hashes, ...pairs])).sort(), gist };
}

function jaccard(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let [i, j] = [0, 0]; i < a.length && j < b.length;) {
    if (a[i] === b[j]) [shared, i, j] = [shared + 1, i + 1, j + 1];
    else if (a[i] < b[j]) i++;
    else j++;
  }
  return shared / (a.length + b.length - shared);
}

function bandKey(shingles: Int32Array, band: number, gist: number): number {
  let key = mix(gist, band);
  for (let k = 1; k <= BAND_SIZE; k++) {
    let least = 2 ** 31 - 1;
    for (let i = 0; i < shingles.length; i++) least = Math.min(least, mix(band * BAND_SIZE + k, shingles[i]));
    key = mix(key, least);
  }
  return key;
}

/**
 * For each text, the position of an earlier one that it repeats, or -1. That one repeats none. Later texts never
 * change an entry, so in time order this keeps the first report of each story.
 */
export function findDuplicates(texts: readonly string[], options: DuplicateOptions = {}): Int32Array {
  checkTexts(texts);
  checkSettings('findDuplicates', options, ['similarity']);
  const { similarity = 0.75 } = options;
  if (!(similarity >= 0.7 && similarity <= 1))
    refuse('similarity', `must be from 0.7 to 1, got ${quote(similarity)}`);
  const buckets = new HashIndex();
  // Each bucket is a chain from its latest text back to its first.
  const latest: number[] = [];
  const previous = new Int32Array(texts.length * BANDS);
  const kept = new Map<number, Int32Array>();

  return Int32Array.from(texts, (text, row) => {
    const { shingles, gist } = shinglesOf(text);
    if (shingles.length === 0) return -1;
    const keys = Array.from({ length: BANDS }, (_, band) => bandKey(shingles, band, gist));
    for (const key of keys) {
      let entry = latest[buckets.find(key)] ?? -1;
      for (let compared = 0; entry >= 0 && compared < MOST_COMPARED; compared++, entry = previous[entry]) {
        const other = Math.floor(entry / BANDS);
        if (jaccard(shingles, kept.get(other)!) >= similarity) return other;
      }
    }
    kept.set(row, shingles);
    for (const [band, key] of keys.entries()) {
      const bucket = buckets.add(key);
      previous[row * BANDS + band] = latest[bucket] ?? -1;
      latest[bucket] = row * BANDS + band;
    }
    return -1;
  });
}

/** The texts that repeat no earlier one. */
export function withoutDuplicates(texts: readonly string[], options: DuplicateOptions = {}): string[] {
  const originals = findDuplicates(texts, options);
  return texts.filter((_, row) => originals[row] < 0);
}
