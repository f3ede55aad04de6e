// The fields that a column may fill. They come from the pricers' own schemas, so a new product needs nothing here.
import { timeFieldKind } from '@kolmo/market';
import { methodSchema, productSchema, rateModelSchema, rateProductSchema } from '@kolmo/pricing';
import { modelSchema } from '@kolmo/sde';
import { bermudanSwaptionSchema, callableNoteSchema, swingSchema } from '@kolmo/stopping';
import * as z from 'zod';
import { regressionMethodSchema } from '../any-method.js';
import { choicesOf, type Json } from '../schemas/json.js';

export const PARTS = ['product', 'market', 'model', 'method'] as const;
export type Part = (typeof PARTS)[number];

/** What a field may hold. */
export interface Shape {
  readonly number?: boolean;
  readonly list?: boolean;
  readonly boolean?: boolean;
  readonly time?: boolean;
  /** The words that it takes. */
  readonly words?: readonly string[];
}

/** By type, and then by field. */
export type Catalogue = ReadonlyMap<string, ReadonlyMap<string, Shape>>;

function shapeOf(name: string, schema: Json): Shape {
  const choices = choicesOf(schema);
  const takes = (...types: string[]): boolean =>
    choices.some(({ type }) => [type].flat().some((one) => types.includes(one!)));
  const words = choices.flatMap((choice) => choice.enum ?? choice.const ?? []);
  return {
    number: takes('number', 'integer'),
    list: takes('array'),
    boolean: takes('boolean'),
    time: timeFieldKind(name) !== undefined || ['tenor', 'every', 'dates', 'refraction'].includes(name),
    words: words.filter((word) => typeof word === 'string'),
  };
}

export function catalogueOf(...schemas: z.ZodType[]): Catalogue {
  const catalogue = new Map<string, Map<string, Shape>>();
  for (const schema of schemas) {
    for (const { properties } of choicesOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))) {
      const { type, ...fields } = properties as Record<string, Json>;
      const shapes = Object.entries(fields).map(([name, field]) => [name, shapeOf(name, field)] as const);
      for (const name of shapeOf('type', type).words!) {
        catalogue.set(name, new Map([...shapes, ...(catalogue.get(name) ?? [])]));
      }
    }
  }
  return catalogue;
}

const PER_ASSET = { number: true, list: true };
/** The date and the calendar are the same for all rows. */
const MARKET = {
  spot: PER_ASSET,
  rate: { number: true },
  dividendYield: PER_ASSET,
  dividends: { list: true },
};

let known: Record<Part, Catalogue> | undefined;

export const catalogues = (): Record<Part, Catalogue> =>
  (known ??= {
    product: catalogueOf(
      productSchema,
      rateProductSchema,
      bermudanSwaptionSchema,
      swingSchema,
      callableNoteSchema,
    ),
    market: new Map([['', new Map<string, Shape>(Object.entries(MARKET))]]),
    model: catalogueOf(modelSchema, rateModelSchema),
    method: catalogueOf(
      methodSchema,
      regressionMethodSchema.pick({ type: true, paths: true, steps: true, seed: true }),
    ),
  });
