// Writes the JSON Schemas that @kolmo/jobs ships. Packing runs it, after the build.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';

const jobs = new URL('../packages/jobs/', import.meta.url);
const { jsonSchema, SCHEMA_KINDS } = await import(new URL('dist/schemas/index.js', jobs).href);

const folder = new URL('schemas/', jobs);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const kind of SCHEMA_KINDS)
  writeFileSync(new URL(`${kind}.json`, folder), JSON.stringify(jsonSchema(kind)));
