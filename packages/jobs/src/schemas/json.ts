// From zod's schemas to JSON Schema, and the few ways in which the result is then reshaped.
import { dayCountSchema } from '@kolmo/market';
import * as z from 'zod';

export type Json = z.core.JSONSchema.JSONSchema;
export type Fields = Readonly<Record<string, Json | undefined>>;

export const TEXT: Json = { type: 'string' };

/** What the schema takes in. Rules that span fields, and those inside formulas, are left to the job's run. */
export function jsonOf(schema: z.ZodType): Json {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema !== (dayCountSchema as unknown)) return;
      // Term sheets' spellings are taken too, so the usual names are only suggested.
      jsonSchema.examples ??= jsonSchema.enum;
      delete jsonSchema.enum;
    },
  });
  return json;
}

export const choicesOf = (schema: Json): Json[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];

export const either = (...schemas: Json[]): Json => ({ anyOf: schemas.flatMap(choicesOf) });

export const fieldsOf = ({ properties = {} }: Json): Record<string, Json> =>
  properties as Record<string, Json>;

/** The words that an object's `type` may be. */
export function typesOf(schema: Json): string[] {
  const { type } = fieldsOf(schema) as Fields;
  return (type?.enum ?? (type?.const ? [type.const] : [])) as string[];
}

/** Adds or replaces an object's fields, and removes those given as `undefined`. */
export function withFields(object: Json, fields: Fields, required: readonly string[] = []): Json {
  const entries = Object.entries({ ...fieldsOf(object), ...fields }).filter(([, field]) => field);
  const properties = Object.fromEntries(entries) as Record<string, Json>;
  const needed = new Set([...(object.required ?? []), ...required]);
  return { ...object, properties, required: [...needed].filter((name) => name in properties) };
}

export const optional = (object: Json, ...names: string[]): Json => ({
  ...object,
  required: object.required?.filter((name) => !names.includes(name)) ?? [],
});

/** `path` has the names of the fields that lead to this one, each followed by the types of its object. */
type Change = (field: Json, name: string, path: readonly string[]) => Json;

/** A copy with every named field changed, at any depth. */
export function mapFields(schema: Json, change: Change, path: readonly string[] = []): Json {
  const mapped = { ...schema } as Record<string, unknown>;
  const enter = (part: unknown): unknown =>
    typeof part === 'object' ? mapFields(part as Json, change, path) : part;
  for (const key of ['anyOf', 'oneOf', 'items', 'additionalProperties']) {
    if (key in mapped) mapped[key] = Array.isArray(mapped[key]) ? mapped[key].map(enter) : enter(mapped[key]);
  }
  if (schema.properties) {
    const within = [...path, ...typesOf(schema)];
    const fields = Object.entries(fieldsOf(schema)).map(([name, field]) => [
      name,
      change(mapFields(field, change, [...within, name]), name, within),
    ]);
    mapped.properties = Object.fromEntries(fields);
  }
  return mapped as Json;
}
