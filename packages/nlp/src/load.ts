import { oneOf } from '@kolmo/kernel/settings';
import { readAsset } from '#assets';
import { stateOf } from './linear/file.js';
import { TextModel } from './linear/model.js';

/** From bytes, a path in Node or an address in a browser. Errors call the bytes `name`. */
export async function loadTextModel(
  source: string | Uint8Array | ArrayBuffer,
  name?: string,
): Promise<TextModel> {
  if (typeof source !== 'string') return new TextModel(stateOf(source, name ?? 'The model file'));
  return loadTextModel(await readAsset(source), source);
}

export const DEFAULT_MODELS = ['sentiment', 'topic'] as const;
export type DefaultModelName = (typeof DEFAULT_MODELS)[number];

/** Reads one of the package's own models. In a browser it is fetched from your site, where a bundler puts it. */
export async function loadDefaultModel(name: DefaultModelName = 'sentiment'): Promise<TextModel> {
  // Bundlers follow only an address that is written out.
  const url =
    oneOf('name', name, DEFAULT_MODELS) === 'sentiment'
      ? new URL('../models/sentiment.kolmo', import.meta.url)
      : new URL('../models/topic.kolmo', import.meta.url);
  return loadTextModel(await readAsset(url), `The default ${name} model`);
}
