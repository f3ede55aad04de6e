import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { rowAt } from './probabilities.js';
import { type Classifier, type Score, scoreAt, scoresFrom } from './scores.js';
import { checkText } from './tokens.js';

export interface Chunk {
  /** `document.slice(start, end)`. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly words: number;
}

export interface ChunkOptions {
  /** The most in a chunk. Default 40, about a long headline. */
  readonly words?: number;
}

const ABBREVIATION =
  /^\W*(?:\p{L}|(?:\p{L}\.)+\p{L}|inc|corp|co|ltd|plc|mr|mrs|ms|dr|no|vs|rs|approx|est|jan|feb|aug|sept?|oct|nov|dec)\.$/iu;
const LONGEST_ABBREVIATION = 12;

const endsSentence = (word: string): boolean =>
  /[.!?]["'”’)]{0,2}$/.test(word.slice(-3)) &&
  !(word.length <= LONGEST_ABBREVIATION && ABBREVIATION.test(word));

/** Cuts a document into runs of whole sentences. A blank line always ends one, and a longer sentence is cut too. */
export function chunksOf(document: string, options: ChunkOptions = {}): Chunk[] {
  checkText(document, 'document');
  checkSettings('chunksOf', options, ['words']);
  const most = wholeNumber('words', options.words ?? 40, 1, 100_000);
  const spans: { start: number; end: number; words: number }[] = [];
  let [start, words, isOpen] = [0, 0, false];
  for (const { index, 0: whole, 1: word, 2: gap } of document.matchAll(/(\S+)(\s*)/g)) {
    if (words++ === 0) start = index;
    const endsParagraph =
      gap.indexOf('\n') !== gap.lastIndexOf('\n') || index + whole.length === document.length;
    if (words < most && !endsParagraph && !endsSentence(word)) continue;
    const [last, end] = [spans.at(-1)!, index + word.length];
    if (isOpen && last.words + words <= most) Object.assign(last, { end, words: last.words + words });
    else spans.push({ start, end, words });
    [words, isOpen] = [0, !endsParagraph];
  }
  return spans.map((span) => ({ text: document.slice(span.start, span.end), ...span }));
}

const POOLINGS = ['mean', 'strongest'] as const;

export interface DocumentOptions extends ChunkOptions {
  /** `mean` weights each chunk by its words. `strongest` takes the chunk of largest sentiment, or else the surest. */
  readonly pooling?: (typeof POOLINGS)[number];
}

export interface DocumentScore extends Score {
  readonly chunks: readonly (Chunk & Score)[];
}

/** Scores a filing or a call chunk by chunk, and pools the probabilities. */
export async function scoreDocument(
  model: Classifier,
  document: string,
  options: DocumentOptions = {},
): Promise<DocumentScore> {
  checkSettings('scoreDocument', options, ['words', 'pooling']);
  const { pooling = 'mean', ...chunking } = options;
  oneOf('pooling', pooling, POOLINGS);
  const { labels } = model;
  const parts = chunksOf(document, chunking);
  const scores = await model.scoreBatch(parts.length > 0 ? parts.map(({ text }) => text) : ['']);
  const chunks = parts.map((part, row) => ({ ...part, ...scoreAt(labels, scores, row) }));
  if (pooling === 'strongest' || chunks.length === 0) {
    const strength = ({ sentiment, probability }: Score): number => Math.abs(sentiment ?? probability);
    const best = chunks.reduce(
      (found, chunk, row) => (strength(chunk) > strength(chunks[found]) ? row : found),
      0,
    );
    return { ...scoreAt(labels, scores, best), chunks };
  }
  const words = parts.reduce((sum, part) => sum + part.words, 0);
  const pooled = new Float64Array(labels.length);
  for (const [row, part] of parts.entries()) {
    rowAt(scores.probabilities, row, labels.length).forEach(
      (p, k) => (pooled[k] += (p * part.words) / words),
    );
  }
  return { ...scoreAt(labels, scoresFrom(labels, pooled), 0), chunks };
}
