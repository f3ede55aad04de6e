import { type Score, scoreDocument, type TextModel } from '@kolmo/nlp';

/** A text this many times as long as any that the model learned from, and more than a paragraph, is scored in chunks. */
const LONG = { times: 2, characters: 500 };
const CHARACTERS_IN_WORD = 7;

export async function scoreAnyLength(model: TextModel, text: string): Promise<Score & { chunks?: number }> {
  const { longestText } = model.details;
  if (text.length <= Math.max(LONG.times * longestText, LONG.characters)) return model.score(text);
  const words = Math.min(Math.max(Math.ceil(longestText / CHARACTERS_IN_WORD), 20), 100_000);
  const score = await scoreDocument(model, text, { words });
  return { ...score, chunks: score.chunks.length };
}
