import { InputError } from '../errors.js';
import type { Expr } from '../graph/node.js';
import { postorder } from '../graph/walk.js';

export interface Input {
  readonly name: string;
  readonly kind: 'number' | 'integer' | 'table' | 'column';
  /** Values in a row; for a table, the two that locate it. */
  readonly size: number;
  /** A column's number, or a position among the packed parameters. */
  readonly position: number;
  readonly max?: number;
}

/**
 * Where a kernel's inputs go. Parameters are packed into one array; a table's entry there holds the position
 * of its first element and its length less one, and the tables themselves follow at the end.
 */
export interface Signature {
  readonly inputs: ReadonlyMap<string, Input>;
  readonly packedSize: number;
  readonly columns: readonly Input[];
}

function describe(node: Expr): Pick<Input, 'kind' | 'size' | 'max'> | undefined {
  if (node.op === 'lookup') return { kind: 'table', size: 2 };
  if (node.op === 'column') return { kind: 'column', size: node.length || 1 };
  if (node.op !== 'parameter') return undefined;
  return { kind: node.type === 'int' ? 'integer' : 'number', size: node.length || 1, max: node.value };
}

export function signatureOf(roots: readonly Expr[]): Signature {
  const inputs = new Map<string, Input>();
  const columns: Input[] = [];
  let packedSize = 0;
  for (const node of postorder(roots)) {
    const use = describe(node);
    if (!use) continue;
    const name = node.name!;
    const known = inputs.get(name);
    if (known) {
      if (known.kind === use.kind && known.size === use.size && known.max === use.max) continue;
      throw new InputError(`The name "${name}" is used for two different inputs of one kernel.`, {
        field: name,
      });
    }
    const input = { name, ...use, position: use.kind === 'column' ? columns.length : packedSize };
    inputs.set(name, input);
    if (use.kind === 'column') columns.push(input);
    else packedSize += use.size;
  }
  return { inputs, packedSize, columns };
}
