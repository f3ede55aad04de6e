import { jsonSchema, SCHEMA_KINDS, type SchemaKind } from '@kolmo/jobs/schemas';
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';

export function schema(kind: string): void {
  if (!SCHEMA_KINDS.includes(kind as SchemaKind)) {
    const message = `The kind must be one of ${SCHEMA_KINDS.join(', ')}, got ${quote(kind)}. ${didYouMean(kind, SCHEMA_KINDS)}`;
    throw new InputError(message.trimEnd());
  }
  process.stdout.write(`${JSON.stringify(jsonSchema(kind as SchemaKind))}\n`);
}
