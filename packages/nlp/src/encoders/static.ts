import { decodeTensors } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { readAsset } from '#assets';
import { checkText } from '../tokens.js';
import { type Encoder, encoderOf } from './encoder.js';

interface TokenizerFile {
  readonly model: { readonly unk_id?: number; readonly unk_token?: string };
}

async function readTokenizer(path: string): Promise<(text: string) => number[]> {
  const [bytes, { Tokenizer }] = await Promise.all([readAsset(path), import('@huggingface/tokenizers')]);
  try {
    const file = JSON.parse(new TextDecoder().decode(bytes)) as TokenizerFile;
    const tokenizer = new Tokenizer(file, {});
    const unknown = file.model.unk_id ?? tokenizer.token_to_id(file.model.unk_token ?? '');
    return (text) => {
      const { ids } = tokenizer.encode(text, { add_special_tokens: false }) as { ids: number[] };
      return ids.filter((id) => id !== unknown && id !== undefined);
    };
  } catch (cause) {
    throw new InputError(`${path} is not a Hugging Face tokenizer file.`, {}, { cause });
  }
}

/** A table of token vectors in Model2Vec's layout: a folder with tokenizer.json and model.safetensors. */
export async function staticEncoder(folder: string): Promise<Encoder> {
  const path = `${folder}/model.safetensors`;
  const idsOf = await readTokenizer(`${folder}/tokenizer.json`);
  // A table whose vocabulary is quantised shares rows among tokens, and gives each token a weight.
  const { embeddings, mapping, weights } = decodeTensors(await readAsset(path), path);
  if (embeddings?.shape.length !== 2) throw new InputError(`${path} has no matrix named "embeddings".`);
  const [rows, dimensions] = embeddings.shape;

  return encoderOf(dimensions, async (text) => {
    checkText(text);
    const ids = idsOf(text);
    const vectors = new Float32Array(ids.length * dimensions);
    for (const [position, id] of ids.entries()) {
      const [row, weight] = [mapping ? mapping.data[id] : id, weights ? weights.data[id] : 1];
      if (!(row < rows))
        throw new InputError(`${path} has no vector for token ${id}: it does not fit its tokenizer.`);
      for (let k = 0; k < dimensions; k++) {
        vectors[position * dimensions + k] = weight * embeddings.data[row * dimensions + k];
      }
    }
    return vectors;
  });
}
