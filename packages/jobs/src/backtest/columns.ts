import type { Column, Table } from '@kolmo/io';
import { quote } from '@kolmo/kernel/messages';

/** The usual names of each column, the best first. */
const USUAL = {
  time: [
    'timestamp',
    'datetime',
    'published at',
    'published',
    'created at',
    'time published',
    'date',
    'time',
  ],
  date: ['date', 'trade date', 'day', 'datetime', 'timestamp', 'time'],
  text: ['headline', 'headlines', 'title', 'text', 'tweet', 'body', 'news'],
  asset: ['ticker', 'symbol', 'asset', 'stock', 'ric'],
  price: [
    'adj close',
    'adjusted close',
    'close',
    'close/last',
    'close price',
    'closing price',
    'price',
    'px last',
    'last',
  ],
};
type Role = keyof typeof USUAL;

/** The column that the job names, or else one with a usual name, if there is one. */
export function findColumn(table: Table, role: Role, given: string | undefined): Column | undefined {
  if (given !== undefined) return table.column(given);
  const name = USUAL[role].find((each) => table.find(each));
  return name === undefined ? undefined : table.column(name);
}

export function needColumn(table: Table, owner: string, role: Role, given: string | undefined): Column {
  const column = findColumn(table, role, given);
  if (column) return column;
  throw table.error(
    `no column is named ${quote(USUAL[role][0])} or the like. Name it in the job as ${owner}.${role}. ${table.describeColumns()}`,
  );
}

/** `$aapl` and `AAPL` are one asset. */
export const assetKey = (name: string): string =>
  name
    .normalize('NFKC')
    .trim()
    .replace(/^\$|\.$/g, '')
    .toUpperCase();
