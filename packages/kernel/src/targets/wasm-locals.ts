// Engines allow a function only 50,000 locals, so a variable holds its own only while it is needed.
import { isLiteral, operandsOf, type Statement, type Variable } from '../lowering/program.js';
import { i32, local, type Code, type LocalType } from './wasm-binary.js';

/** The parameters and first locals of `run`. `LANE_4` and `LANE_8` are multiples of `LANE`. */
export const [FIRST_ROW, ROWS, DATA, PADDED_ROWS] = [0, 1, 2, 3];
export const [TILE_START, ACTIVE, LANE, LANE_4, LANE_8] = [4, 5, 6, 7, 8];

export const increase = (index: number, amount: number): Code =>
  local.set(index, i32.add(local.get(index), i32.const(amount)));

function variableSetBy(statement: Statement): Variable | undefined {
  if (statement.kind === 'set' || statement.kind === 'load') return statement.target;
  if (statement.kind === 'for') return statement.index;
  // A condition that varies is loaded again where it is tested.
  return statement.kind === 'exitUnless' ? statement.from && (statement.condition as Variable) : undefined;
}

/** Records `position` for every variable that `statement` sets or reads. */
function mention(last: Map<Variable, number>, statement: Statement, position: number): void {
  const target = variableSetBy(statement);
  if (target) last.set(target, position);
  for (const operand of operandsOf(statement)) if (!isLiteral(operand)) last.set(operand, position);
  if (statement.kind === 'for' || statement.kind === 'lanes')
    for (const inner of statement.body) mention(last, inner, position);
}

export class WasmLocals {
  /** Those that follow the parameters. */
  readonly declared: LocalType[] = Array<LocalType>(LANE_8 - PADDED_ROWS).fill('i32');
  readonly #typesOf: (variable: Variable) => readonly LocalType[];
  readonly #held = new Map<Variable, number[]>();
  readonly #free: Record<LocalType, number[]> = { i32: [], v128: [] };

  /** `typesOf` lists the locals that a variable takes. */
  constructor(typesOf: (variable: Variable) => readonly LocalType[]) {
    this.#typesOf = typesOf;
  }

  /** A variable with one local has it for both parts. */
  of(variable: Variable, part: number): number {
    const held = this.#held.get(variable)!;
    return held[Math.min(part, held.length - 1)];
  }

  readonly take = (type: LocalType): number =>
    this.#free[type].pop() ?? PADDED_ROWS + this.declared.push(type);

  #release(variable: Variable): void {
    const free = this.#free[this.#typesOf(variable)[0]];
    for (const index of this.#held.get(variable)!) free.push(index);
    this.#held.delete(variable);
  }

  /**
   * Prints the statements of one block. A variable that the block is first to set has locals until the last
   * statement that mentions it, or for good if something in `later` does. `fused` adds a product's reads to its sum.
   */
  printBlock(
    statements: readonly Statement[],
    print: (statement: Statement) => Code,
    fused: ReadonlyMap<Statement, Statement>,
    later: readonly Statement[],
  ): Code {
    const last = new Map<Variable, number>();
    statements.forEach((statement, k) => {
      mention(last, statement, k);
      if (fused.has(statement)) mention(last, fused.get(statement)!, k);
    });
    for (const statement of later) mention(last, statement, statements.length);

    const ending = Array<Variable[] | undefined>(statements.length + 1);
    const printed = statements.map((statement, k) => {
      const variable = variableSetBy(statement);
      if (variable && !this.#held.has(variable)) {
        this.#held.set(variable, this.#typesOf(variable).map(this.take));
        (ending[last.get(variable)!] ??= []).push(variable);
      }
      const code = print(statement);
      ending[k]?.forEach((dead) => this.#release(dead));
      return code;
    });
    return printed.join('');
  }
}
