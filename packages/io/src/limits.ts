/** Input past one of these sizes is refused before any work is spent on it. */
export const TABLE_LIMITS = {
  bytes: 256 * 2 ** 20,
  rows: 5_000_000,
  columns: 10_000,
  cells: 25_000_000,
  rowBytes: 2 ** 20,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 10) return `${bytes} bytes`;
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, 'KiB'] : [bytes / 2 ** 20, 'MiB'];
  return `${Number(size.toFixed(1))} ${unit}`;
}
