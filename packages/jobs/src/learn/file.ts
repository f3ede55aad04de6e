import { list } from '@kolmo/kernel/messages';
import type { Chain } from '@kolmo/market';
import { readJson } from '../json-file.js';
import type { InputFile, JobOptions } from '../options.js';
import { checkVersion } from '../version.js';
import { learnJob, type LearnResult } from './learn.js';
import { checkedSettings, type LearnSettings } from './settings.js';

/** Fields of a price job, which `learn` decides for itself. */
export const REPLACED = ['market', 'model', 'method', 'greeks'];

/** `learnJob` with its settings from a file: a product alone, the settings, or a price job with its product. */
export async function learnFile(
  chain: Chain,
  { name, contents }: InputFile,
  options: JobOptions = {},
): Promise<LearnResult> {
  const file = readJson(contents, name);
  await file.locating(() => checkVersion(file.value));
  const { version: _, ...fields } = file.value;
  const isProduct = 'type' in fields || 'expiry' in fields;
  const root = isProduct ? 'product' : '';
  const ignored = isProduct ? [] : REPLACED.filter((field) => field in fields);
  for (const field of ignored) delete fields[field];
  const settings = await file.locating(
    () => checkedSettings(isProduct ? ({ product: fields } as LearnSettings) : fields, chain),
    root,
  );
  // Faults in formulas show only when the product is priced.
  const result = await file.locating(() => learnJob(chain, settings, options), root, /^product\b/);
  const notes =
    ignored.length > 0 ? [`The ${list(ignored)} in ${name} went unused: the chain decides them.`] : [];
  return { ...result, notes: [...notes, ...result.notes] };
}
