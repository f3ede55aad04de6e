import { checkTexts } from '../tokens.js';

/** A pretrained model that turns text into vectors. Each text is read alone, so no other text changes its vectors. */
export interface Encoder {
  readonly dimensions: number;
  /** A vector for each of the encoder's own tokens, row by row. */
  embedTokens(text: string): Promise<Float32Array>;
  /** Text by text, the mean of those vectors at length 1, or zeros for a text without tokens. */
  embed(texts: readonly string[]): Promise<Float32Array>;
}

export function encoderOf(dimensions: number, embedTokens: Encoder['embedTokens']): Encoder {
  return {
    dimensions,
    embedTokens,
    async embed(texts) {
      checkTexts(texts);
      const vectors = new Float32Array(texts.length * dimensions);
      const sum = new Float64Array(dimensions);
      for (const [row, text] of texts.entries()) {
        const tokens = await embedTokens(text);
        sum.fill(0);
        for (let i = 0; i < tokens.length; i++) sum[i % dimensions] += tokens[i];
        const length = Math.hypot(...sum) || 1;
        for (let k = 0; k < dimensions; k++) vectors[row * dimensions + k] = sum[k] / length;
      }
      return vectors;
    },
  };
}
