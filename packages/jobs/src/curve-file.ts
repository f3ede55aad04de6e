import { addTenor, resolveMarket } from '@kolmo/market';
import type { JsonFile } from './json-file.js';
import type { InputFile } from './options.js';

/** A job with the curve of a file as its `market.rate`, and what was inferred from that file. */
export async function withCurve(
  file: JsonFile,
  table: InputFile | undefined,
): Promise<{ job: JsonFile['value']; notes: string[] }> {
  if (!table) return { job: file.value, notes: [] };
  const market = (file.value.market ?? {}) as { rate?: unknown; date?: string };
  const today = await file.locating(() => resolveMarket({ rate: 0, date: market.date }).date?.slice(0, 10));
  const { loadCurve } = await import('@kolmo/market/chain');
  const { curve, notes } = await loadCurve(table.contents, { name: table.name, date: today });
  // The file's years have 365 days. As dates, its nodes are right under any day count of the market.
  const days = curve.times.map((time) => Math.round(365 * time));
  const onDates =
    today !== undefined && 'dayCount' in market && days.every((day, i) => day > (days[i - 1] ?? 0));
  const rate = onDates
    ? { ...curve, times: days.map((day) => addTenor(today, `${day}D`)), dayCount: 'Act/365F' }
    : curve;
  const replaced =
    market.rate === undefined ? [] : [`The curve in ${table.name} replaces the job's market.rate.`];
  return {
    job: { ...file.value, market: { ...market, rate } },
    notes: [...replaced, ...notes.map((note) => `${table.name}: ${note}`)],
  };
}
