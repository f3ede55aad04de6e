// What an editor shows beside each field. A field takes the text of the nearest type or field that holds it.
import { type Json, mapFields } from '../json.js';
import { JOBS } from './jobs.js';
import { MARKETS_AND_MODELS } from './markets-and-models.js';
import { METHODS } from './methods.js';
import { PRODUCTS } from './products.js';
import { SOLVERS } from './solvers.js';

const ANYWHERE: Readonly<Record<string, string>> = {
  $schema: 'The path of this schema, for editors. Kolmo ignores it.',
  version: 'The version of the job format. Default 1.',
  type: 'The kind, which decides the other fields.',
  seed: 'Fixes the random numbers. Default 1.',
  parameters: 'Named numbers for the formulas.',
  market: 'Spots, rates, dividends and the valuation date.',
  model: 'How prices or rates move.',
  method: 'How to compute the result. By default Kolmo chooses.',
  scheme: "How a step is simulated. By default the model's best.",
};

/** Each key lists the types and fields that share its texts. */
const GROUPS = [JOBS, MARKETS_AND_MODELS, PRODUCTS, METHODS, SOLVERS]
  .flatMap((groups) => Object.entries<Readonly<Record<string, string>>>(groups))
  .map(([holders, texts]) => ({ holders: holders.split(' '), texts }));

function descriptionOf(name: string, path: readonly string[]): string | undefined {
  for (const holder of path.toReversed()) {
    const group = GROUPS.find(({ holders, texts }) => holders.includes(holder) && name in texts);
    if (group) return group.texts[name];
  }
  return ANYWHERE[name];
}

export const described = (schema: Json, kind: string): Json =>
  mapFields(schema, (field, name, path) => {
    const description = descriptionOf(name, [`${kind}-file`, ...path]);
    return description ? { description, ...field } : field;
  });
