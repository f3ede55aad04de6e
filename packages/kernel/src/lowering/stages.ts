// Each stretch of varying statements becomes short loops over a tile of rows: a processor overlaps the
// independent passes of a short loop, but not those of one long dependent chain.
import { flatten, variablesRead } from './program.js';
import type { Buffer, For, Simple, Statement, Variable } from './program.js';

/** What a `lanes` loop holds. */
export type Step = Simple | For;

/** Fewer sums than this would wait for each other's additions. */
const FEWEST_SUMS = 2;
/** More would not fit the registers. */
const MOST_SUMS = 8;
const STATEMENTS_A_SUM = 10;
const cheap: ReadonlySet<string> = /* @__PURE__ */ new Set(['add', 'sub', 'mul', 'move']);

const targetsIn = (statements: readonly Statement[]): Variable[] =>
  statements.filter((statement) => 'target' in statement).map(({ target }) => target);

/** The variables that a step sets for later steps. */
export function setBy(step: Step): Variable[] {
  if (step.kind === 'for') return targetsIn(step.body).filter(({ mutable }) => mutable);
  return step.kind === 'store' ? [] : [step.target];
}

/** The variables that a step needs from earlier ones. A loop may run no step, so it needs those it sets. */
export function neededBy(step: Step): Variable[] {
  if (step.kind !== 'for') return variablesRead(step);
  const own = new Set([step.index, ...targetsIn(step.body)]);
  return [
    ...setBy(step),
    ...flatten([step])
      .flatMap(variablesRead)
      .filter((read) => !own.has(read)),
  ];
}

/** Whether a loop only adds up a few products. It then goes inside a `lanes` loop, with its sums in registers. */
function isInnerProduct(loop: For): boolean {
  const isLight = (statement: Statement): boolean => {
    if (statement.kind === 'load') return !statement.position.varying;
    if (statement.kind !== 'set') return false;
    const { op, target } = statement;
    return target.varying ? cheap.has(op) : target.type === 'int' && !target.mutable;
  };
  const sums = setBy(loop).length;
  const fits = sums >= FEWEST_SUMS && sums <= MOST_SUMS && loop.body.length <= STATEMENTS_A_SUM * sums;
  return fits && loop.body.every(isLight);
}

const readsAny = (step: Step, changed: ReadonlySet<Buffer | Variable>): boolean =>
  neededBy(step).some((read) => changed.has(read)) ||
  flatten([step]).some((inner) => inner.kind === 'load' && changed.has(inner.buffer));

const isStep = (statement: Statement): statement is Step =>
  ['set', 'load', 'store', 'for'].includes(statement.kind);

const isVarying = (statement: Simple): boolean =>
  statement.kind === 'store' ? statement.buffer.varying : statement.target.varying;

/** Cuts a stretch into stages of about `size` statements, each time where the fewest values are live. */
function split(stretch: readonly Step[], size: number): Step[][] {
  const lastRead = new Map<Variable, number>();
  const needs = stretch.length > 1.5 * size ? stretch.map(neededBy) : [];
  needs.forEach((reads, k) => reads.forEach((read) => lastRead.set(read, k)));
  const stages: Step[][] = [];
  let start = 0;
  while (stretch.length - start > 1.5 * size) {
    const live = new Set<Variable>();
    let [cut, fewest] = [start + size, Infinity];
    for (let k = start; k < start + 1.25 * size; k++) {
      const statement = stretch[k];
      for (const target of setBy(statement)) if (lastRead.has(target)) live.add(target);
      for (const read of needs[k]) if (lastRead.get(read) === k) live.delete(read);
      // A cut after a product would keep it from fusing with its sum.
      const cost = live.size + (statement.kind === 'set' && statement.op === 'mul' ? 1 : 0);
      if (k >= start + size / 2 && cost <= fewest) [cut, fewest] = [k + 1, cost];
    }
    stages.push(stretch.slice(start, cut));
    start = cut;
  }
  return [...stages, stretch.slice(start)];
}

/** Moves shared statements ahead of the varying ones around them, and wraps those in `lanes` loops. */
export function stage(statements: readonly Statement[], size: number): Statement[] {
  const staged: Statement[] = [];
  let stretch: Step[] = [];
  // A shared value that changes must do so after the varying statements that read the old one.
  let postponed: Simple[] = [];
  const changed = new Set<Buffer | Variable>();
  const flush = (): void => {
    if (stretch.length > 0) for (const body of split(stretch, size)) staged.push({ kind: 'lanes', body });
    for (const statement of postponed) staged.push(statement);
    changed.clear();
    [stretch, postponed] = [[], []];
  };
  for (const statement of statements) {
    if (!isStep(statement) || (statement.kind === 'for' && !isInnerProduct(statement))) {
      flush();
      staged.push(statement.kind === 'for' ? { ...statement, body: stage(statement.body, size) } : statement);
      continue;
    }
    if (changed.size > 0 && readsAny(statement, changed)) flush();
    if (statement.kind === 'for' || isVarying(statement)) stretch.push(statement);
    else if (statement.kind === 'store' || statement.target.mutable) {
      postponed.push(statement);
      changed.add(statement.kind === 'store' ? statement.buffer : statement.target);
    } else staged.push(statement);
  }
  flush();
  return staged;
}
