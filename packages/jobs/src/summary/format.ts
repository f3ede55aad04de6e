// Numbers as people read them. The locale is fixed, so that output is the same on every machine.

/** Rounded to `digits` significant digits, without trailing zeros. */
export function significant(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-5 ? rounded.toExponential() : String(rounded);
}

/** With the decimals that show two digits of `error`. */
export function toError(value: number, error: number | undefined): string {
  if (!error || error < 1e-10 * Math.abs(value) || error < 1e-15) return significant(value, 10);
  return value.toFixed(Math.max(1 - Math.floor(Math.log10(error)), 0));
}

export const count = (value: number): string => String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ',');

export const counted = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

export const percent = (share: number, digits = 3): string => `${significant(100 * share, digits)}%`;

/** A volatility, or a difference of two, in hundredths. */
export const points = (volatility: number): string => (100 * volatility).toFixed(2);

export function duration(seconds: number): string {
  if (seconds >= 1) return `${significant(seconds, 3)} s`;
  return seconds >= 1e-3 ? `${significant(1e3 * seconds, 3)} ms` : `${significant(1e6 * seconds, 2)} µs`;
}

/** With a capital and a full stop. */
export const sentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? '' : '.'}`;

/** An expiry by its date if it has one, and otherwise in days. */
export const expiryLabel = ({ expiry, expiryDate }: { expiry: number; expiryDate?: string }): string =>
  expiryDate ?? `${significant(365 * expiry, 4)} days`;

export const withError = ({ value, standardError }: { value: number; standardError: number }): string =>
  `${toError(value, standardError)} ± ${significant(standardError, 2)}`;

export const years = (time: number, digits: number): string =>
  `${significant(time, digits)} ${time === 1 ? 'year' : 'years'}`;

/** As a sentence, unless it starts with a field's name, which keeps its case. */
export const asReason = (cause: string): string => (/^[\w.[\]]*\.\w/.test(cause) ? cause : sentence(cause));
