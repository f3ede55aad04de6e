// Which columns of a table are the target, the inputs and the dates.
import { type Column, isDate, isNumber, type Parsed, plainName, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list } from '@kolmo/kernel/messages';
import { mean, rootMeanSquare } from '@kolmo/math/mean';

export interface ColumnChoice {
  /** One column, or several with commas. */
  readonly target?: string | undefined;
  /** By default every other column of numbers. */
  readonly inputs?: readonly string[] | undefined;
  /** The column that orders the rows in time, or `false` for none. By default it is recognised. */
  readonly dates?: string | false | undefined;
}

export interface Roles {
  readonly targets: readonly Column[];
  readonly inputs: readonly Column[];
  readonly dates: Column | undefined;
  /** For each target. */
  readonly standardErrors: readonly (Column | undefined)[];
  readonly notes: string[];
  readonly warnings: string[];
}

const ROW_LABEL = /^(|unnamed\d*|id|row|rowid|tradeid|line|idx|rep|replicate|replication|seed)$/;
const STANDARD_ERROR = ['standarderror', 'stderr', 'stderror'];
/** Heston's parameters include a theta and a rho, so those say nothing. */
const GREEK = /^(delta|gamma|vega|vanna|volga)$/;
const OBSERVED = /^(quote|trade|valuation|observation)?(date|datetime|timestamp)$|^asof(date)?$/;
/** Dates that are terms of a product, and say nothing of when its row was seen. */
const TERM = /exp|matur|settle|start|end/;
/** Text with more distinct values than this is taken for names, not for categories. */
const MOST_CATEGORIES = 20;

function holds(column: Column, isKind: (cell: string) => boolean): boolean {
  const cells = column.sample();
  return cells.filter(isKind).length > cells.length / 2;
}

const varies = ({ cells }: Column): boolean => cells.some((cell) => cell !== cells[0]);

/** An `index` may be a market's level, unless it counts the rows. */
const labelsRows = ({ name, cells }: Column): boolean =>
  ROW_LABEL.test(plainName(name)) ||
  (plainName(name) === 'index' && cells.every((cell, row) => Number(cell) === Number(cells[0]) + row));

/** As `stderr`, `price_stderr` or `price_se`. */
function givesErrors(column: Column, target: Column, isAlone: boolean): boolean {
  const [name, prefix] = [plainName(column.name), plainName(target.name)];
  return (
    name === `${prefix}se` ||
    STANDARD_ERROR.some((word) => (isAlone && name === word) || name === prefix + word)
  );
}

/** An input that is nearer the target than this many of its standard deviations is probably another quote of it. */
const NEAR_COPY = 0.1;

/** The root mean square gap between a column and the target, in the target's standard deviations. */
function gapTo(labels: Float64Array, values: Float64Array): number {
  const isPaired = (_: number, row: number): boolean => Number.isFinite(labels[row] + values[row]);
  const [x, y] = [values.filter(isPaired), labels.filter(isPaired)];
  const level = mean(y);
  return (
    rootMeanSquare(y.map((label, row) => label - x[row])) / rootMeanSquare(y.map((label) => label - level))
  );
}

/** `volatility (%)` is read as a decimal, and so is named `volatility`. */
export const inputName = ({ name }: Column): string => name.replace(/\s*[([]?(in )?%[)\]]?$/, '') || name;

export function rolesOf(table: Table, choice: ColumnChoice): Roles {
  if (choice.target === undefined) {
    throw new InputError(`Name the column to predict with --target. ${table.describeColumns()}`, {
      field: 'target',
    });
  }
  // A column's own name may have a comma.
  const wanted = table.find(choice.target) ? [choice.target] : choice.target.split(',');
  const targets = [...new Set(wanted.map((name) => table.column(name.trim())))];
  const named = choice.inputs?.map((name) => table.column(name));
  const both = targets.find((target) => named?.includes(target));
  if (both) throw both.headerError(`${both.label} is the target, so it cannot be an input`);
  const rest = table.columns.filter((column) => !targets.includes(column) && !named?.includes(column));
  const dates =
    choice.dates === false ? undefined : choice.dates ? table.column(choice.dates) : datesAmong(rest);
  const standardErrors = targets.map((target) =>
    rest.find((column) => givesErrors(column, target, targets.length === 1)),
  );
  const notes = standardErrors.flatMap((column, j) =>
    column ? `The standard errors of ${targets[j].label} are in ${column.label}.` : [],
  );
  const warnings: string[] = [];

  const labels = targets.map((target) => target.tryNumbers().values);
  const isNewNumbers = (column: Column): boolean => {
    const { values } = column.tryNumbers();
    // A constant target has no spread, and its gap is NaN.
    const gaps = labels.map((own) => gapTo(own, values)).map((gap) => (Number.isNaN(gap) ? Infinity : gap));
    const gap = Math.min(...gaps);
    const target = targets[gaps.indexOf(gap)];
    const advice =
      'If it is not known when you predict, the measured error is too low: name the inputs with --inputs.';
    if (gap === 0) notes.push(`Left out ${column.label}, which is a copy of ${target.label}.`);
    else if (gap < NEAR_COPY) warnings.push(`The input ${column.label} nearly equals the target. ${advice}`);
    else if (GREEK.test(plainName(column.name)))
      warnings.push(`The input ${column.label} looks like a Greek. ${advice}`);
    return gap !== 0;
  };
  const isInput = (column: Column): boolean => {
    if (column === dates || standardErrors.includes(column)) return false;
    const plain = plainName(column.name);
    const target = targets.find(({ name }) => plainName(name) === plain);
    if (labelsRows(column)) notes.push(`Left out ${column.label}, which labels the rows.`);
    else if (target && table.find(column.name) === target) notes.push(`Left out a copy of ${target.label}.`);
    else if (holds(column, isNumber)) return isNewNumbers(column);
    else if (
      varies(column) &&
      (holds(column, isDate) || new Set(column.cells).size <= MOST_CATEGORIES) &&
      !OBSERVED.test(plain)
    )
      warnings.push(
        `Left out ${column.label}, which varies but has no numbers. If the target depends on it, write it as numbers.`,
      );
    else notes.push(`Left out ${column.label}, which has no numbers.`);
    return false;
  };
  // Looking a name up again refuses one that two different columns share.
  const inputs = [...new Set(named ?? rest.filter(isInput).map(({ name }) => table.column(name)))];
  if (inputs.length === 0)
    throw table.error(`no column of numbers is left to predict from. ${table.describeColumns()}`);
  const twin = inputs.find(
    (column, i) => inputs.findIndex((other) => inputName(other) === inputName(column)) < i,
  );
  if (twin)
    throw twin.headerError(`${twin.label} differs from another column by a percent sign alone. Rename one`);
  return { targets, inputs, dates, standardErrors, notes, warnings };
}

function datesAmong(columns: readonly Column[]): Column | undefined {
  const changing = (test: (column: Column) => boolean): Column[] =>
    columns.filter((column) => test(column) && varies(column));
  const called = changing(({ name }) => OBSERVED.test(plainName(name)));
  const found =
    called.length > 0
      ? called
      : changing(
          (column) =>
            !TERM.test(plainName(column.name)) && holds(column, (cell) => isDate(cell) && !isNumber(cell)),
        );
  if (found.length <= 1) return found[0];
  const labels = list(found.map(({ label }) => label));
  throw found[0].headerError(
    `${labels} have dates. Name the one that orders the rows with --dates, or pass --no-dates`,
  );
}

/** Numbers that order the rows in time. */
export function timesIn(column: Column): Parsed<Float64Array> {
  if (holds(column, (cell) => isNumber(cell) && !isDate(cell))) return column.tryNumbers();
  const { values, faults } = column.tryDates();
  return {
    values: Float64Array.from(values, (date) => (date ? date.day + (date.seconds ?? 0) / 86_400 : NaN)),
    faults,
  };
}
