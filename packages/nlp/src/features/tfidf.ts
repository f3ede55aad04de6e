import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { checkTexts } from '../tokens.js';
import { FAMILIES, type Family } from './extract.js';
import { type SparseRows, Vectoriser, vocabularyOf } from './vectoriser.js';

export interface FeatureOptions {
  /** The length of each family's part of a text's vector. A family that is left out is not used. */
  readonly families?: Readonly<Partial<Record<Family, number>>>;
  /** A feature that fewer texts have is dropped. */
  readonly minCount?: number;
}

export interface Tfidf {
  readonly width: number;
  transform(texts: readonly string[]): SparseRows;
}

export function familyWeightsOf(families: NonNullable<FeatureOptions['families']>): number[] {
  checkSettings('families', families, FAMILIES);
  const weights = FAMILIES.map((name) =>
    (families[name] ?? 0) === 0 ? 0 : positiveNumber(`families.${name}`, families[name]!),
  );
  if (!weights.some(Boolean))
    refuse('families', 'must give a weight to at least one family, such as { words: 1 }');
  return weights;
}

/** Learns a vocabulary and its frequencies from these texts alone. By default: words and characters, in 2 texts or more. */
export function fitTfidf(texts: readonly string[], options: FeatureOptions = {}): Tfidf {
  checkTexts(texts);
  checkSettings('fitTfidf', options, ['families', 'minCount']);
  const { families = { words: 1, characters: 1 }, minCount = 2 } = options;
  const vectoriser = new Vectoriser(
    vocabularyOf(texts, familyWeightsOf(families), wholeNumber('minCount', minCount, 1, 2 ** 30)),
  );
  return {
    width: vectoriser.index.size,
    transform(others) {
      checkTexts(others);
      return vectoriser.rowsOf(others);
    },
  };
}
