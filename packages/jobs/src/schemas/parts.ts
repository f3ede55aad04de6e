// The parts that jobs share, as users write them: with dates, tenors and schedules where pricers see years.
import { rateMarketSchema, timeFieldKind, timeScheduleSchema } from '@kolmo/market';
import { productSchema, rateModelSchema, rateProductSchema } from '@kolmo/pricing';
import { characteristicSchema } from '@kolmo/pricing/engine';
import { LIMITS, modelSchema } from '@kolmo/sde';
import { bermudanSwaptionSchema, callableNoteSchema, swingSchema } from '@kolmo/stopping';
import { choicesOf, either, type Json, jsonOf, mapFields, optional, TEXT, typesOf } from './json.js';

export const time = (): Json => either({ type: 'number', minimum: 0 }, TEXT);

/** A count, a period, a list or a schedule. */
export const times = (): Json =>
  either(
    { type: 'integer', minimum: 1, maximum: LIMITS.steps },
    TEXT,
    { type: 'array', items: time() },
    jsonOf(timeScheduleSchema),
  );

/** Lets a product's time fields take all that `resolveTimes` does. */
export const dated = (products: Json): Json =>
  mapFields(products, (field, name) => {
    const kind = timeFieldKind(name);
    if (!kind) return field;
    // A choice that zod cannot express would let anything through.
    const own = choicesOf(field).filter((choice) => Object.keys(choice).length > 0);
    return either(...own, ...(kind === 'one' ? [TEXT] : choicesOf(times()).slice(1)));
  });

export const market = (): Json => jsonOf(rateMarketSchema);

/** Equations need no `type`. */
export const assetModel = (): Json =>
  either(
    ...choicesOf(jsonOf(modelSchema)).map((one) =>
      typesOf(one)[0] === 'custom' ? optional(one, 'type') : one,
    ),
  );

export const model = (): Json => either(assetModel(), jsonOf(characteristicSchema), jsonOf(rateModelSchema));

export const product = (): Json =>
  either(
    dated(either(...[productSchema, swingSchema, callableNoteSchema].map(jsonOf))),
    jsonOf(rateProductSchema),
    dated(jsonOf(bermudanSwaptionSchema)),
  );
