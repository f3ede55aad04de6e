import { InputError } from '@kolmo/kernel/errors';

/** By their first bytes, read as Latin-1. */
const FORMATS = [
  ['xlsx', 'PK\u0003\u0004', 'a zip archive or an xlsx workbook'],
  ['parquet', 'PAR1\u0015', 'a Parquet file'],
  ['other', '\u00d0\u00cf\u0011\u00e0', 'an old xls workbook, or one with a password'],
  ['other', '\u001f\u008b', 'a gzip archive'],
  ['other', 'ARROW1\0', 'an Arrow or Feather file'],
  ['other', '%PDF', 'a PDF document'],
  ['other', /^(?:\u00ef\u00bb\u00bf|\ufeff)?\s*<(?:!doctype|html|\?xml|table)/i, 'a web page or XML'],
  ['other', /^(?:\u00ef\u00bb\u00bf|\ufeff)?\s*(?:\{\s*"|\[\s*[{[])/, 'JSON'],
] as const;

/** The format of a table by its content. One that Kolmo cannot read is an error. */
export function formatOf(input: Uint8Array | string, name: string): 'text' | 'xlsx' | 'parquet' {
  const start =
    typeof input === 'string' ? input.slice(0, 200) : String.fromCodePoint(...input.subarray(0, 200));
  for (const [format, signature, description] of FORMATS) {
    if (typeof signature === 'string' ? !start.startsWith(signature) : !signature.test(start)) continue;
    if (format !== 'other' && typeof input !== 'string') return format;
    const fix = format === 'other' ? 'Save the table as CSV, xlsx or Parquet' : 'Pass its bytes, not text';
    throw new InputError(`${name} is ${description}. ${fix}.`);
  }
  // A Parquet file without rows has no page after its first four bytes.
  const isParquet = typeof input !== 'string' && String.fromCodePoint(...input.subarray(-5)) === '\0PAR1';
  return isParquet ? 'parquet' : 'text';
}

/** A library's own words may help. JavaScript's, when the library trips, do not. */
function detailOf(error: unknown): string {
  const isOwn = error instanceof Error && !(error instanceof TypeError || error instanceof RangeError);
  return isOwn ? ` (${error.message.slice(0, 120).replace(/\.$/, '')})` : '';
}

/** Runs a reader of a binary format, and blames the file for whatever goes wrong inside the library. */
export async function orDamaged<Result>(
  name: string,
  what: string,
  read: () => Promise<Result>,
): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const message = `${name} cannot be read as ${what}: it may be damaged or cut short${detailOf(error)}. Save or download it again.`;
    throw new InputError(message, {}, { cause: error });
  }
}
