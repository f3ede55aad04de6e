// Gives scratch memory to every varying variable that outlives its `lanes` loop.
import { literal } from './emitter.js';
import { flatten, variablesRead, type Buffer, type Statement, type Variable } from './program.js';
import { neededBy, setBy, type Step } from './stages.js';

/** The first and last statement that read a variable, as positions among all of them. */
interface Readers {
  readonly first: number;
  last: number;
}

function readersIn(statements: readonly Statement[]): Map<Variable, Readers> {
  const readers = new Map<Variable, Readers>();
  statements.forEach((statement, k) => {
    const note = (read: Variable): void => {
      const known = readers.get(read);
      if (known) known.last = k;
      else readers.set(read, { first: k, last: k });
    };
    if (statement.kind === 'lanes') for (const step of statement.body) neededBy(step).forEach(note);
    if (statement.kind === 'exitUnless') variablesRead(statement).forEach(note);
  });
  return readers;
}

/** The body with its loads and stores. It adds their buffers to `scratch`. */
export function spill(body: Statement[], scratch: Buffer[]): Statement[] {
  const readers = readersIn(flatten(body));
  const slots = new Map<Variable, Buffer>();
  const free: Record<string, Buffer[]> = { real: [], int: [], bool: [] };
  const position = literal(0);
  // The position of the next statement.
  let next = 0;

  function slotOf(variable: Variable): Buffer {
    const { type, mutable } = variable;
    if (!slots.has(variable)) {
      const used = mutable ? undefined : free[type].pop();
      if (!used) scratch.push({ space: 'scratch', id: scratch.length, type, length: 1, varying: true });
      slots.set(variable, used ?? scratch[scratch.length - 1]);
    }
    return slots.get(variable)!;
  }

  function spillStage(steps: readonly Step[], here: number, unread: Variable[]): Statement {
    const held = new Set<Variable>();
    const inner: Step[] = [];
    for (const step of steps) {
      for (const target of neededBy(step)) {
        if (!target.varying || held.has(target)) continue;
        held.add(target);
        inner.push({ kind: 'load', target, buffer: slotOf(target), offset: 0, position });
      }
      inner.push(step);
      for (const value of setBy(step)) {
        held.add(value);
        const reads = readers.get(value);
        const isReadElsewhere = reads && (reads.first !== here || reads.last !== here);
        // A changing value that only this stage reads still needs memory if the stage starts by loading it.
        if (!isReadElsewhere && !(value.mutable && slots.has(value))) continue;
        if (!value.mutable) unread.push(value);
        inner.push({ kind: 'store', buffer: slotOf(value), offset: 0, position, value });
      }
    }
    return { kind: 'lanes', body: inner };
  }

  function rebuild(statement: Statement, unread: Variable[]): Statement {
    const here = next++;
    if (statement.kind === 'for') return { ...statement, body: visit(statement.body) };
    if (statement.kind === 'exitUnless' && statement.condition.varying)
      return { ...statement, from: slotOf(statement.condition) };
    if (statement.kind !== 'lanes') return statement;
    next += flatten(statement.body).length;
    return spillStage(statement.body, here, unread);
  }

  function visit(statements: readonly Statement[]): Statement[] {
    // A value made in this block is dead once the statement that holds its last reader has run.
    let unread: Variable[] = [];
    const isDead = (variable: Variable): boolean => readers.get(variable)!.last < next;
    return statements.map((statement) => {
      const rebuilt = rebuild(statement, unread);
      if (!('body' in statement) && statement.kind !== 'exitUnless') return rebuilt;
      for (const dead of unread.filter(isDead)) free[dead.type].push(slotOf(dead));
      unread = unread.filter((variable) => !isDead(variable));
      return rebuilt;
    });
  }

  return visit(body);
}
