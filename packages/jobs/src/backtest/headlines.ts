// From a table of texts to scored events for each asset. No text is judged with the help of a later one.
import { type Column, type DateTime, isMissing, loadTable, parseDate, type Table } from '@kolmo/io';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { list, listLines, quote } from '@kolmo/kernel/messages';
import { MILLISECONDS_PER_DAY } from '@kolmo/market';
import { entityLinker, findDuplicates, loadDefaultModel, loadTextModel, passagesOf } from '@kolmo/nlp';
import { type Events, knownTimes } from '@kolmo/signals';
import type { JobOptions } from '../options.js';
import { scoreAnyLength } from '../text/any-length.js';
import { assetKey, findColumn, needColumn } from './columns.js';
import type { HeadlineSource, ReadFile } from './job.js';

export interface Headlines {
  /** For each asset. */
  readonly events: readonly Events[];
  /** The table's rows, and of those the ones about no priced asset. */
  readonly rows: number;
  readonly unmatched: number;
  /** Pairs of a text and an asset. */
  readonly repeats: number;
  readonly used: number;
}

interface Item {
  readonly row: number;
  readonly text: string;
}

/** Exports from spreadsheets and pandas put a bare time on a day of 1899, 1900 or 1904. */
const FIRST_REAL_DAY = Date.UTC(1905, 0) / MILLISECONDS_PER_DAY;

/** A date column and a time column beside it make one stamp. */
function stampsOf(table: Table, column: Column): DateTime[] {
  const clock = table.find('time');
  if (!clock || clock === column) return column.dates();
  return column.dates().map((stamp, row) => {
    if (stamp.seconds || isMissing(clock.cells[row])) return stamp;
    const time = parseDate(clock.cells[row]) ?? parseDate(`1900-01-01 ${clock.cells[row]}`);
    if (time) return time.day < FIRST_REAL_DAY ? { ...time, day: stamp.day } : time;
    throw clock.error(
      row,
      `${clock.label} has ${quote(clock.cells[row])}, which is not a time such as 14:30`,
    );
  });
}

function timesOf(table: Table, source: HeadlineSource, homeZone: string, notes: string[]): number[] {
  const column = needColumn(table, 'headlines', 'time', source.time);
  const stamps = stampsOf(table, column);
  const bare = stamps.filter(({ seconds }) => !seconds).length;
  if (bare > 0)
    notes.push(
      `Texts with no time of day count as known at the end of their day: ${bare} of ${stamps.length}.`,
    );
  const knownAt = knownTimes(source.timeZone ?? homeZone);
  return stamps.map((stamp, row) => {
    const fault = (cause: string): InputError =>
      column.error(row, `${column.label} has ${quote(column.cells[row])}, ${cause}`);
    if (stamp.seconds && !stamp.zone && !source.timeZone) {
      throw fault(`with no time zone. Set headlines.timeZone, such as "${homeZone}" or "UTC"`);
    }
    try {
      return knownAt(stamp);
    } catch (error) {
      throw error instanceof InputError
        ? fault('whose zone is unknown or has several meanings. Write an offset such as +08:00')
        : error;
    }
  });
}

/** Gives the assets that a row is about, each with the words that speak of it. */
function subjectsOf(
  table: Table,
  source: HeadlineSource,
  assets: readonly string[],
  texts?: readonly string[],
): (row: number) => Iterable<readonly [asset: string, text: string]> {
  const column = source.entities && !source.asset ? undefined : findColumn(table, 'asset', source.asset);
  const textAt = (row: number): string => texts?.[row] ?? '';
  if (column && assets[0] !== '') {
    return (row) =>
      [...new Set(column.cells[row].split(/[,;|]/).map(assetKey))].map((asset) => [asset, textAt(row)]);
  }
  if (column && new Set(column.cells.map(assetKey)).size > 1) {
    throw column.headerError(
      `${column.label} has several assets, and the prices name none. Give them as "prices": { "files": { "${column.sample(1)[0]}": ... } }`,
    );
  }
  if (assets.length === 1 && !source.entities) return (row) => [[assets[0], textAt(row)]];
  if (!texts)
    throw table.error(
      `no column says which asset a score is about. Name it as headlines.asset. ${table.describeColumns()}`,
    );
  const names = new Map(
    Object.entries(source.entities ?? {}).map(([asset, each]) => [assetKey(asset), each]),
  );
  for (const asset of names.keys())
    if (!assets.includes(asset)) refuse('headlines.entities', `has ${quote(asset)}, which has no prices`);
  const linker = entityLinker(assets.map((id) => ({ id, names: names.get(id) ?? [] })));
  return (row) => passagesOf(texts[row], linker);
}

/** Drops what repeats a text of the last 24 hours. After longer, the same words may be fresh news. */
function withoutRepeats(items: readonly Item[], times: readonly number[]): Item[] {
  const originals = findDuplicates(items.map(({ text }) => text));
  const lastKept = new Map<number, number>();
  return items.filter(({ row }, k) => {
    const story = originals[k] < 0 ? k : originals[k];
    if (times[row] - (lastKept.get(story) ?? -Infinity) < MILLISECONDS_PER_DAY) return false;
    lastKept.set(story, times[row]);
    return true;
  });
}

async function scorerOf(
  source: HeadlineSource,
  read: ReadFile,
  notes: string[],
): Promise<(item: Item) => Promise<number>> {
  const bytes = source.model === undefined ? undefined : ((await read(source.model)).contents as Uint8Array);
  const model = await (bytes ? loadTextModel(bytes) : loadDefaultModel('sentiment'));
  notes.push(
    bytes
      ? 'The test is free of look-ahead only if the model learned from nothing later than these texts.'
      : 'The default sentiment model learned from texts of up to about 2022, labelled by tone and not by returns. For earlier dates it could not have been had at the time.',
  );
  if (model.score('').sentiment === undefined) {
    refuse(
      'headlines.model',
      `must have the labels positive and negative, or bullish and bearish, got ${list(model.labels.map(quote))}`,
    );
  }
  return async ({ text }) => (await scoreAnyLength(model, text)).sentiment!;
}

export async function readHeadlines(
  source: HeadlineSource,
  { assets, timeZone }: { readonly assets: readonly string[]; readonly timeZone: string },
  read: ReadFile,
  notes: string[],
  { signal, onProgress }: JobOptions,
): Promise<Headlines> {
  if (source.score && source.model)
    refuse('headlines.model', 'has no use beside a column of scores. Leave one out');
  const { name, contents } = await read(source.file);
  const table = await loadTable(contents, { name, sheet: source.sheet });
  const own = [...table.notes];
  const times = timesOf(table, source, timeZone, own);
  const scores = source.score === undefined ? undefined : table.column(source.score).numbers();
  const texts = (
    scores ? findColumn(table, 'text', source.text) : needColumn(table, 'headlines', 'text', source.text)
  )?.cells;
  const isEmpty = (row: number): boolean => !scores && texts![row] === '';
  const empty = table.lines.filter((_, row) => isEmpty(row));
  if (empty.length === table.rowCount) throw table.error('the column of texts is empty.');
  if (empty.length > 0) own.push(`There is no text on ${listLines(empty)}.`);
  notes.push(...own.map((note) => `${name}: ${note}`));

  const subjects = subjectsOf(table, source, assets, texts);
  const byAsset = new Map(assets.map((asset): [string, Item[]] => [asset, []]));
  // Texts break ties, so that the order of the file does not matter.
  const byText = (a: number, b: number): number =>
    texts ? Number(texts[a] > texts[b]) - Number(texts[a] < texts[b]) : 0;
  const unmatched: number[] = [];
  let [repeats, used] = [0, 0];
  for (const row of [...times.keys()].sort((a, b) => times[a] - times[b] || byText(a, b))) {
    if (isEmpty(row)) continue;
    const priced = [...subjects(row)].filter(([asset]) => byAsset.has(asset));
    for (const [asset, text] of priced) byAsset.get(asset)!.push({ row, text });
    if (priced.length === 0) unmatched.push(table.lines[row]);
  }
  if (unmatched.length + empty.length === table.rowCount) {
    throw new InputError(
      `No text in ${name} is about an asset with prices: ${list(assets.map(quote))}. Check headlines.asset, or give their names as headlines.entities.`,
    );
  }

  if (unmatched.length > 0)
    notes.push(`${name}: No asset with prices is named on ${listLines(unmatched.sort((a, b) => a - b))}.`);

  const score = scores ? async ({ row }: Item) => scores[row] : await scorerOf(source, read, notes);
  const pause = pauser(signal);
  const events: Events[] = [];
  for (const items of byAsset.values()) {
    const kept = texts && !source.keepRepeats ? withoutRepeats(items, times) : items;
    repeats += items.length - kept.length;
    used += kept.length;
    const values = new Float64Array(kept.length);
    for (const [k, item] of kept.entries()) values[k] = await score(item);
    events.push({ times: kept.map(({ row }) => times[row]), values });
    onProgress?.({ stage: 'Scoring the texts', fraction: events.length / assets.length });
    await pause();
  }
  return { events, rows: table.rowCount, unmatched: unmatched.length, repeats, used };
}
