// Reads shocks from a table of any length: a row for each scenario, and a column for each risk factor.
import { type Column, plainName, streamTable, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import type { GivenScenarios, ShockKind } from '@kolmo/risk';
import { significant } from '../summary/format.js';
import { headerOf } from '../trades/cells.js';
import type { FactorNames } from './factors.js';
import type { RiskFiles, ScenarioFile } from './schema.js';

export interface ReadScenarios {
  readonly scenarios: GivenScenarios;
  readonly notes: readonly string[];
  /** What the file calls a scenario, once it has been read through. */
  labelOf(scenario: number): string | undefined;
}

interface Shocks {
  readonly index: number;
  readonly factor: string;
  readonly field: string;
  readonly kind: ShockKind;
  readonly divisor: number;
}

const LABELS =
  /^(?:|date|day|asof|asofdate|time|timestamp|id|index|no|number|name|label|description|unnamed0|indexlevel0|path|scenario(?:id|no|number|name|date)?)$/;
const MOST_LABELS = 100_000;
/** A bare absolute shock above these is more likely in points or basis points. */
const USUAL_MOST: Readonly<Record<string, number>> = { rate: 0.25, dividendYield: 0.25, volatility: 1 };
/** If this many shocks in a row are all above a half, they are levels or ratios. */
const ENOUGH_TO_TELL = 10;

function factorOf(
  column: Column,
  { columns = {} }: ScenarioFile,
  names: FactorNames,
): string | null | undefined {
  const [name, chosen] =
    Object.entries(columns).find(([one]) => plainName(one) === plainName(column.name)) ?? [];
  if (chosen === undefined) return names.find(column.name) ?? names.find(headerOf(column).stem);
  const factor = chosen === null ? null : names.find(chosen);
  if (factor !== undefined) return factor;
  const message = `scenarios.columns.${name} must be a risk factor or null, got ${quote(chosen)}. ${didYouMean(chosen!, names.all)}`;
  throw new InputError(message.trim(), { field: `scenarios.columns.${name}` });
}

function kindsOf({ shocks }: ScenarioFile, names: FactorNames): (factor: string) => ShockKind {
  if (typeof shocks === 'string') return () => shocks;
  const fields = names.all.map((factor) => names.fieldOf(factor));
  const stranger = Object.keys(shocks).find((name) => !fields.includes(name) && !names.find(name));
  const refuse = (cause: string): never => {
    throw new InputError(`scenarios.shocks ${cause}`.trim(), { field: 'scenarios.shocks' });
  };
  if (stranger)
    refuse(
      `has ${quote(stranger)}, which is no risk factor or kind of one. ${didYouMean(stranger, [...fields, ...names.all])}`,
    );
  const own = new Map(Object.entries(shocks).map(([name, kind]) => [names.find(name), kind]));
  return (factor) =>
    own.get(factor) ??
    shocks[names.fieldOf(factor)] ??
    refuse(
      `does not say what the shocks of ${quote(factor)} mean. Add ${quote(names.fieldOf(factor))}: "relative", "absolute" or "log".`,
    );
}

function layoutOf(
  table: Table,
  source: ScenarioFile,
  names: FactorNames,
): { uses: Shocks[]; label?: Column; ignored: string[] } {
  const kindOf = kindsOf(source, names);
  const [uses, labels, ignored]: [Shocks[], Column[], string[]] = [[], [], []];
  for (const column of table.columns) {
    const factor = factorOf(column, source, names);
    const { stem, divisor, otherUnit } = headerOf(column);
    if (factor === null) continue;
    if (factor === undefined) {
      if (LABELS.test(stem) && (stem !== '' || column.index === 0)) labels.push(column);
      else if (source.ignoreOthers) ignored.push(column.name);
      else {
        const hint =
          didYouMean(column.name, names.all) || `The factors are ${list(names.all.map(quote), 12)}.`;
        throw column.headerError(
          `${column.label} is no risk factor of the trades. ${hint} To leave out such columns, add "ignoreOthers": true to the job's scenarios`,
        );
      }
    } else if (uses.some((use) => use.factor === factor))
      throw column.headerError(`${column.label} is the second column for ${quote(factor)}`);
    else if (otherUnit || (divisor > 1 && divisor % 100 > 0))
      throw column.headerError(`${column.label} has a unit that is not read. Only % and bp are`);
    else
      uses.push({ index: column.index, factor, field: names.fieldOf(factor), kind: kindOf(factor), divisor });
  }
  if (uses.length === 0)
    throw table.error(
      `no column is a risk factor, such as ${list(names.all.map(quote), 6)}. ${table.describeColumns()}`,
    );
  return {
    uses,
    label: labels.find(({ name }) => !/^(?:|id|index|no|number)$/.test(plainName(name))) ?? labels[0],
    ignored,
  };
}

function shocksIn(table: Table, { index, field, kind, divisor }: Shocks, isFirst: boolean): Float64Array {
  const column = table.columns.find((one) => one.index === index);
  if (!column) throw table.error(`column ${index + 1} ends before the others.`);
  const hasUnit = divisor > 1 || column.showsPercent;
  const shocks = column.showsPercent ? column.numbers() : column.numbers().map((shock) => shock / divisor);
  const [least, most] =
    kind === 'absolute'
      ? [-1, 1].map((side) => side * (hasUnit ? Infinity : (USUAL_MOST[field] ?? Infinity)))
      : [kind === 'log' && !hasUnit ? -3 : kind === 'log' ? -Infinity : -1, Infinity];
  const odd =
    field === 'rate' && kind !== 'absolute' ? -1 : shocks.findIndex((shock) => shock < least || shock > most);
  if (odd >= 0) {
    const fix = hasUnit
      ? ''
      : `. If it is in percent or basis points, name the column ${quote(`${column.name} (%)`)} or ${quote(`${column.name} (bp)`)}`;
    throw column.error(
      odd,
      `${column.label} has ${quote(column.cells[odd])}, which as ${kind === 'absolute' ? 'an' : 'a'} ${kind} shock is ${significant(100 * shocks[odd])}%${fix}`,
    );
  }
  if (
    isFirst &&
    kind !== 'absolute' &&
    shocks.length >= ENOUGH_TO_TELL &&
    shocks.every((shock) => shock > 0.5)
  )
    throw column.headerError(
      `${column.label} is above 0.5 in every row, as prices or ratios are. A ${kind} shock of 0.01 is a rise of about 1%`,
    );
  return shocks;
}

export async function readScenarios(
  source: ScenarioFile,
  files: RiskFiles,
  names: FactorNames,
): Promise<ReadScenarios> {
  const { file: name, sheet } = source;
  async function* tables(): AsyncGenerator<Table> {
    const whole = files.stream ? undefined : await files.read(name);
    const parts =
      whole === undefined
        ? files.stream!(name)
        : [typeof whole === 'string' ? new TextEncoder().encode(whole) : whole];
    yield* streamTable(parts, { name, sheet });
  }
  let unread: AsyncGenerator<Table> | undefined = tables();
  let first: Table | undefined = (await unread.next()).value as Table;
  if (first.rowCount === 0) throw first.error('there are no scenarios below the header.');
  const { uses, label, ignored } = layoutOf(first, source, names);
  const labels: string[] = [];
  const notes = [
    `Shocks read: ${list(
      uses.map(({ factor, kind }) => `${factor} (${kind})`),
      12,
    )}.`,
    ...(ignored.length > 0 ? [`${name}: left out ${list(ignored.map(quote), 12)}.`] : []),
    ...first.notes.map((note) => `${name}: ${note}`),
  ];
  const labelIndex = label?.index;

  /** The first pass goes on from the header's piece, so a workbook or a Parquet file is not unpacked twice for it. */
  async function* pass(): AsyncGenerator<Table> {
    const [head, rest] = [first, unread ?? tables()];
    [first, unread] = [undefined, undefined];
    if (head) yield head;
    yield* rest;
  }
  async function* shocks(): AsyncGenerator<Record<string, Float64Array>> {
    let count = 0;
    for await (const table of pass()) {
      if (labels.length === count && count < MOST_LABELS)
        for (const cell of table.columns
          .find(({ index }) => index === labelIndex)
          ?.cells.slice(0, MOST_LABELS) ?? [])
          labels.push(cell);
      for (const note of table.notes) if (!notes.includes(`${name}: ${note}`)) notes.push(`${name}: ${note}`);
      yield Object.fromEntries(uses.map((use) => [use.factor, shocksIn(table, use, count === 0)]));
      count += table.rowCount;
    }
  }
  return {
    scenarios: { factors: Object.fromEntries(uses.map(({ factor, kind }) => [factor, kind])), shocks },
    notes,
    labelOf: (scenario) => labels[scenario],
  };
}
