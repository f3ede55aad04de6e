export type ArbitrageKind = 'vertical' | 'butterfly' | 'calendar';

export interface Violation {
  /** `vertical` includes a price outside its bounds. */
  readonly kind: ArbitrageKind;
  readonly strike: number;
  readonly expiry: number;
  /** How far the price here must move to end it, in today's money. */
  readonly size: number;
}

export interface ArbitrageReport<Found extends Violation = Violation> {
  readonly count: number;
  readonly counts: Readonly<Record<ArbitrageKind, number>>;
  /** The largest first. */
  readonly violations: readonly Found[];
  /** How many quotes or grid points were looked at. */
  readonly checked: number;
}

export function reportOf<Found extends Violation>(
  violations: Found[],
  checked: number,
): ArbitrageReport<Found> {
  const counts = { vertical: 0, butterfly: 0, calendar: 0 };
  for (const { kind } of violations) counts[kind]++;
  return {
    count: violations.length,
    counts,
    violations: violations.sort((a, b) => b.size - a.size),
    checked,
  };
}
