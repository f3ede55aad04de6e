// The names that users give to risk factors.
import { plainName } from '@kolmo/io';

const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  spot: ['price', 'return', 'returns'],
  volatility: ['vol', 'iv', 'impliedvol', 'impliedvolatility'],
  dividendYield: ['divyield', 'yield'],
  rate: ['rates', 'interestrate'],
};

export class FactorNames {
  readonly all: readonly string[];
  readonly #fields = new Map<string, string>();
  /** A spelling that fits two factors fits none. */
  readonly #bySpelling = new Map<string, string | undefined>();

  constructor(factors: ReadonlySet<string>, underlyings: ReadonlySet<string>) {
    this.all = [...factors];
    for (const factor of factors) {
      const dot = factor.lastIndexOf('.');
      const [underlying, field] = underlyings.has(factor)
        ? [factor, 'spot']
        : [factor.slice(0, Math.max(dot, 0)), factor.slice(dot + 1)];
      this.#fields.set(factor, field);
      const words = [field, ...(Object.hasOwn(OTHER_NAMES, field) ? OTHER_NAMES[field] : [])];
      const spellings = [factor, ...words.flatMap((word) => [underlying + word, word + underlying])];
      for (const spelling of new Set(spellings.map(plainName)))
        this.#bySpelling.set(spelling, this.#bySpelling.has(spelling) ? undefined : factor);
    }
  }

  /** Case, spacing and punctuation do not count. */
  find(name: string): string | undefined {
    return this.#fields.has(name) ? name : this.#bySpelling.get(plainName(name));
  }

  /** Such as `spot`, `volatility` or `rate`. */
  fieldOf(factor: string): string {
    return this.#fields.get(factor)!;
  }
}
