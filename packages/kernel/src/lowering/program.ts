// What lowering makes and every target prints: loops, loads, stores and primitive operations.
import type { Precision, PrimitiveOp, ValueType } from '../graph/node.js';

/** `varying` values differ between rows; the others are computed once for a whole tile of rows. */
export interface Variable {
  readonly id: number;
  readonly type: ValueType;
  readonly varying: boolean;
  /** Assigned more than once. */
  readonly mutable: boolean;
}

export interface Literal {
  readonly value: number;
  readonly type: ValueType;
  readonly varying: false;
}

export type Operand = Variable | Literal;

export const isLiteral = (operand: Operand): operand is Literal => 'value' in operand;

/** On SIMD devices a shared integer is a plain number, and everything else a vector. */
export const isScalar = ({ type, varying }: Operand): boolean => type === 'int' && !varying;

/**
 * Only `scratch` holds values of any type, by element and then by lane. The other spaces belong to the caller
 * and hold float64: `column` and `output` row by row, and a store to `sum` adds to what is there.
 */
export interface Buffer {
  readonly space: 'parameter' | 'column' | 'output' | 'sum' | 'scratch';
  /** Which column, output or scratch buffer this is. */
  readonly id: number;
  readonly type: ValueType;
  readonly length: number;
  readonly varying: boolean;
}

/**
 * Here `min` and `max` on reals return their first argument when either is NaN, as hardware does.
 * `clamp` is an unsigned minimum, and `active` is false in the lanes that pad the last tile.
 */
export type Instruction = PrimitiveOp | 'move' | 'clamp' | 'row' | 'active';

/** A shift's amount is a literal second argument. */
export interface Assignment {
  readonly kind: 'set';
  readonly target: Variable;
  readonly op: Instruction;
  readonly args: readonly Operand[];
}

/** The element at `offset + position`. Neither is negative, so the offset can be part of an instruction. */
export interface Access {
  readonly buffer: Buffer;
  readonly position: Operand;
  readonly offset?: number;
}

export interface Load extends Access {
  readonly kind: 'load';
  readonly target: Variable;
}

export interface Store extends Access {
  readonly kind: 'store';
  readonly value: Operand;
}

export type Simple = Assignment | Load | Store;

export interface For {
  readonly kind: 'for';
  readonly index: Variable;
  readonly count: Operand;
  readonly body: Statement[];
  /** No step touches what another writes, and none leaves a variable behind: they may run side by side. */
  readonly independent: boolean;
}

/** Only for devices that ask for it: a shared matrix times the `vector` of every row of the tile. */
export interface Product {
  readonly kind: 'product';
  /** Its first entry. The others are `down` and `across` apart. */
  readonly matrix: Access;
  readonly down: number;
  readonly across: number;
  readonly vector: Buffer;
  readonly result: Buffer;
}

/** Adds the outer products of a tile's active rows to the sums from `position` on. */
export interface OuterSum {
  readonly kind: 'outerSum';
  readonly position: Operand;
  readonly left: Buffer;
  readonly right: Buffer;
  /** Room for `right` stored row by row, with `paddedLength` elements in a row. */
  readonly transposed: Buffer;
}

/** Whole vectors on every device. */
export const paddedLength = (length: number): number => 16 * Math.ceil(length / 16);

export type Statement =
  | Simple
  | Product
  | OuterSum
  | For
  /** Leaves the nearest `for` when the condition is false on every row of the tile. */
  | { readonly kind: 'exitUnless'; readonly condition: Operand; readonly from?: Buffer }
  /** Only in tiled programs: runs its body on each SIMD group of the tile in turn. */
  | { readonly kind: 'lanes'; readonly body: (Simple | For)[] };

export interface Program {
  readonly precision: Precision;
  /** Runs once for a block of rows, and has nothing varying. */
  readonly setup: Statement[];
  readonly body: Statement[];
  readonly variables: readonly Variable[];
  readonly scratch: readonly Buffer[];
  /** Values in a row of each column and each output. */
  readonly columns: readonly number[];
  readonly outputs: readonly number[];
  /** How many numbers are summed over the rows. */
  readonly sums: number;
}

/** Bytes in scratch memory. A condition is a mask as wide as a real. */
export const sizeOf = (type: ValueType, precision: Precision): 4 | 8 =>
  type === 'int' || precision === 'float32' ? 4 : 8;

const [ONE_PART, TWO_PARTS] = [[0], [0, 1]];

/** A group of rows fills one SIMD vector with values of four bytes, and so two with wider ones. */
export const partsOf = (
  { type, varying }: Pick<Variable, 'type' | 'varying'>,
  precision: Precision,
): readonly number[] => (varying && sizeOf(type, precision) === 8 ? TWO_PARTS : ONE_PART);

export function operandsOf(statement: Statement): readonly Operand[] {
  switch (statement.kind) {
    case 'set':
      return statement.args;
    case 'product':
      return [statement.matrix.position];
    case 'load':
    case 'outerSum':
      return [statement.position];
    case 'store':
      return [statement.position, statement.value];
    case 'for':
      return [statement.count];
    case 'exitUnless':
      return [statement.condition];
    case 'lanes':
      return [];
  }
}

export const variablesRead = (statement: Statement): Variable[] =>
  operandsOf(statement).filter((operand): operand is Variable => !isLiteral(operand));

/** Every statement, those inside loops included. */
export function flatten(statements: readonly Statement[], all: Statement[] = []): Statement[] {
  for (const statement of statements) {
    all.push(statement);
    if ('body' in statement) flatten(statement.body, all);
  }
  return all;
}
