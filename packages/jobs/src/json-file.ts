// JSON as people type it, with the line and column of every fault.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse, type ValueNode } from '@humanwhocodes/momoa';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';

export const JOB_LIMITS = { bytes: 16 * 2 ** 20, depth: 32 } as const;

interface Position {
  readonly line: number;
  readonly column: number;
}

export interface JsonFile {
  readonly value: Record<string, unknown>;
  /**
   * Runs `work`, and adds the file's name and the field's line and column to any `InputError` that it throws.
   * `root` is the field that the whole file stands for, if any. Errors in fields other than `own` pass as they are.
   */
  locating<Result>(work: () => Result | Promise<Result>, root?: string, own?: RegExp): Promise<Result>;
}

/** For `locating`, where a job names tables: their errors have no field but `sheet`, and give their own lines. */
export const OF_THE_JOB = /^(?!sheet$)./;

/** Characters shown on each side of the caret. */
const CONTEXT = 40;

const LIKELY_CAUSES: readonly (readonly [before: RegExp, from: RegExp, cause: string])[] = [
  [/$/, /^$/, 'the file ends before all its brackets and quotation marks are closed'],
  [/$/, /^['‘’“”„]/, 'text and field names need straight double quotation marks (")'],
  [/\d$/, /^ ?%/, 'write a percentage as a decimal: 0.2 for 20%'],
  [/:\s*-?\d+,$/, /^\d/, 'write numbers with a decimal point and no thousands separator'],
  [/[\s:,[-]$/, /^\.\d/, 'a number needs a digit before its decimal point, as in 0.5'],
  [/$/, /^(?:True|False|None|NaN|Infinity)\b/, 'the only bare words in JSON are true, false and null'],
  [/[\s{[,:]$/, /^[a-z_]/i, 'text and field names need double quotation marks'],
  [/[{,]\s*"[^"]*"\s*$/, /^[^:}\],]/, 'a colon is missing after the field name, or a comma after the value'],
  [/(?:[\d"}\]]|true|false|null)\s*$/, /^["{[\d]/, 'a comma is missing before this'],
];

function faultAt(name: string, { line, column }: Position, message: string, field?: string): InputError {
  return new InputError(`${name}, line ${line}, column ${column}: ${message}`, { field, line, column });
}

function syntaxFault(name: string, text: string, error: Position & { offset: number }): InputError {
  const before = text.slice(Math.max(error.offset - 200, 0), error.offset);
  const from = text.slice(error.offset, error.offset + CONTEXT);
  const known = LIKELY_CAUSES.find(([ending, start]) => ending.test(before) && start.test(from.trimEnd()));
  const cause = known?.[2] ?? `${quote(from[0])} cannot stand here`;
  const left = before
    .split(/[\r\n]/)
    .at(-1)!
    .slice(-CONTEXT);
  const shown = (left + from.split(/[\r\n]/)[0]).replace(/\p{Cc}/gu, ' ');
  return faultAt(name, error, `this is not valid JSON: ${cause}.\n  ${shown}\n  ${' '.repeat(left.length)}^`);
}

function treeOf(text: string, name: string): ValueNode {
  try {
    return parse(text, { mode: 'jsonc', allowTrailingCommas: true }).body;
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`${name} ${TOO_DEEP}`);
    if (error instanceof Error && 'offset' in error) throw syntaxFault(name, text, error as never);
    throw error;
  }
}

const TOO_DEEP = `has brackets nested deeper than the limit of ${JOB_LIMITS.depth}.`;

const keyOf = ({ name }: { name: { type: string } }): string => (name as { value?: string }).value!;

function valueOf(node: ValueNode, name: string, depth: number): unknown {
  if (depth > JOB_LIMITS.depth) throw new InputError(`${name} ${TOO_DEEP}`);
  if (node.type === 'Array') return node.elements.map(({ value }) => valueOf(value, name, depth + 1));
  if (node.type !== 'Object') return 'value' in node ? node.value : null;
  const fields = new Map<string, unknown>();
  for (const member of node.members) {
    const key = keyOf(member);
    // JSON.parse would keep the last in silence.
    if (fields.has(key)) throw faultAt(name, member.loc.start, `${quote(key)} is given twice. Remove one.`);
    fields.set(key, valueOf(member.value, name, depth + 1));
  }
  return Object.fromEntries(fields);
}

/** The deepest part of the file that a field such as `product.fixings[2]` leads to. */
function find(tree: ValueNode, field: string): { node: ValueNode; start: Position } | undefined {
  let found: ReturnType<typeof find>;
  for (const step of field.match(/[^.[\]]+/g) ?? []) {
    const node: ValueNode = found?.node ?? tree;
    const child =
      node.type === 'Object'
        ? node.members.find((member) => keyOf(member) === step)
        : node.type === 'Array' && node.elements[Number(step)];
    if (!child) break;
    found = { node: child.value, start: child.loc.start };
  }
  return found;
}

function relocated(error: InputError, tree: ValueNode, name: string, root: string): InputError {
  const { field, line, column = 1 } = error.place;
  const found = field?.startsWith(root) ? find(tree, field.slice(root.length)) : undefined;
  if (!found) return new InputError(`${name}: ${error.message}`, error.place);
  const inFormula = `${field}, line ${line}, column ${column}:`;
  if (line !== 1 || found.node.type !== 'String' || !error.message.startsWith(inFormula)) {
    return faultAt(name, found.start, error.message, field);
  }
  const { start } = found.node.loc;
  const position = { line: start.line, column: start.column + column };
  return faultAt(name, position, `${field}:${error.message.slice(inFormula.length)}`, field);
}

/** Comments and trailing commas are allowed. `name` is what messages call the file. */
export function readJson(input: Uint8Array | string, name: string): JsonFile {
  if (input.length > JOB_LIMITS.bytes) {
    throw new InputError(`${name} is larger than the limit of ${JOB_LIMITS.bytes / 2 ** 20} MiB.`);
  }
  const text = typeof input === 'string' ? input.replace(/^\ufeff/, '') : legacyHookDecode(input, 'utf-8');
  if (text.trim() === '') throw new InputError(`${name} is empty.`);
  const tree = treeOf(text, name);
  const value = valueOf(tree, name, 0);
  if (tree.type !== 'Object') {
    throw faultAt(name, tree.loc.start, `the file must hold one object in braces, got ${quote(value)}.`);
  }
  // It is there for editors.
  const { $schema: _, ...fields } = value as JsonFile['value'];
  return {
    value: fields,
    async locating(work, root = '', own = /^/) {
      try {
        return await work();
      } catch (error) {
        const isOwn = error instanceof InputError && own.test(error.place.field ?? '');
        // The cause is the fault without the file, for a form that wrote the file itself.
        throw isOwn ? Object.assign(relocated(error, tree, name, root), { cause: error }) : error;
      }
    },
  };
}
