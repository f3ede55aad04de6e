// JSON Schemas of job files, for completion and checks in editors.
import { JOB_VERSION } from '../version.js';
import { described } from './descriptions/index.js';
import { choicesOf, either, type Json, withFields } from './json.js';
import { KINDS } from './kinds.js';

export type SchemaKind = keyof typeof KINDS;
export const SCHEMA_KINDS = Object.keys(KINDS) as readonly SchemaKind[];

/** In draft 7, which editors know best. A file that fits may still be refused when it runs. */
export function jsonSchema(kind: SchemaKind): Json {
  const fields = { $schema: { type: 'string' }, version: { const: JOB_VERSION } } as const;
  const choices = choicesOf(KINDS[kind]()).map((choice) => withFields(choice, fields));
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: `Kolmo ${kind} file`,
    ...described(choices.length > 1 ? either(...choices) : choices[0], kind),
  };
}
