export type { Column, Parsed, ParseOptions } from './column.js';
export { type DateOrder, type DateTime, formatDay, isDate, parseDate } from './dates.js';
export type { Row } from './grid.js';
export { TABLE_LIMITS } from './limits.js';
export { type LoadOptions, loadTable } from './load-table.js';
export { type DecimalMark, isMissing, isNumber, parseNumber } from './numbers.js';
export { readTable } from './read-table.js';
export { streamTable } from './stream-table.js';
export { plainName, Table, type TableOptions } from './table.js';
