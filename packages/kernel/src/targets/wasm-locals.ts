// Engines allow a function only 50,000 locals, so a variable holds its own only while it is needed.
import { flatten, variablesRead, type Statement, type Variable } from '../lowering/program.js';

export type LocalType = 'i32' | 'v128';

function variableSetBy(statement: Statement): Variable | undefined {
  if (statement.kind === 'for') return statement.index;
  // A condition that varies is loaded again where it is tested.
  if (statement.kind === 'exitUnless') return statement.from && (statement.condition as Variable);
  return 'target' in statement ? statement.target : undefined;
}

export class WasmLocals {
  readonly declarations: string[] = [];
  readonly #typesOf: (variable: Variable) => LocalType[];
  readonly #held = new Map<Variable, string[]>();
  readonly #free: Record<LocalType, string[]> = { i32: [], v128: [] };

  /** `typesOf` lists the locals that a variable takes. */
  constructor(typesOf: (variable: Variable) => LocalType[]) {
    this.#typesOf = typesOf;
  }

  name(variable: Variable, part: number): string {
    return this.#held.get(variable)![part];
  }

  #take(type: LocalType): string {
    const name = this.#free[type].pop();
    if (name) return name;
    const fresh = `$v${this.declarations.length}`;
    this.declarations.push(`(local ${fresh} ${type})`);
    return fresh;
  }

  #release(variable: Variable): void {
    this.#typesOf(variable).forEach((type, part) => this.#free[type].push(this.name(variable, part)));
    this.#held.delete(variable);
  }

  /**
   * Prints the statements of one block. A variable that the block is first to set has locals until the last
   * statement that mentions it, or for good if something in `later` does. `fused` adds a product's reads to its sum.
   */
  printBlock(
    statements: readonly Statement[],
    print: (statement: Statement) => string,
    fused: ReadonlyMap<Statement, Statement>,
    later: readonly Statement[],
  ): string[] {
    const last = new Map<Variable | undefined, number>();
    const mention = (group: readonly Statement[], position: number): void => {
      for (const statement of flatten(group)) {
        for (const variable of [variableSetBy(statement), ...variablesRead(statement)])
          last.set(variable, position);
      }
    };
    statements.forEach((statement, k) => mention([statement, fused.get(statement) ?? []].flat(), k));
    mention(later, statements.length);

    const ending: Variable[][] = [];
    return statements.map((statement, k) => {
      const variable = variableSetBy(statement);
      if (variable && !this.#held.has(variable)) {
        this.#held.set(
          variable,
          this.#typesOf(variable).map((type) => this.#take(type)),
        );
        (ending[last.get(variable)!] ??= []).push(variable);
      }
      const text = print(statement);
      for (const dead of ending[k] ?? []) this.#release(dead);
      return text;
    });
  }
}
