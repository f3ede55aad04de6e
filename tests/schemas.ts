// The JSON Schemas, as a validator that knows nothing of zod reads them.
import { jsonSchema, SCHEMA_KINDS } from '@kolmo/jobs/schemas';
import Ajv from 'ajv';

const ajv = new Ajv({ strictTuples: false, allowUnionTypes: true });
for (const kind of SCHEMA_KINDS) ajv.addSchema(jsonSchema(kind), kind);

export const fits = (kind, value) => ajv.validate(kind, value);
export const fitsSomeSchema = (value) => SCHEMA_KINDS.some((kind) => fits(kind, value));
