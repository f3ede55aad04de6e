// Scenarios from a table, such as the daily changes of some years or the output of another program.
import { modelChecksum } from '@kolmo/io/model-file';
import { refuse } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf } from '@kolmo/kernel/settings';
import { plainCoding } from '../revalue/book.js';
import type { ShockKind } from '../trade.js';
import { chunkRows, MOST_SCENARIOS, SAMPLE_ROWS, SHOCK_KINDS, type Source } from './source.js';

/** A column for each factor, with an entry for each scenario. */
export type ShockColumns = Readonly<Record<string, ArrayLike<number>>>;

export interface GivenScenarios {
  /** What the numbers in each column mean. */
  readonly factors: Readonly<Record<string, ShockKind>>;
  /** All at once, or a function that gives them in parts. It may be called more than once, and must give the same each time. */
  readonly shocks: ShockColumns | (() => AsyncIterable<ShockColumns> | Iterable<ShockColumns>);
}

/** Scenarios up to this many numbers are kept, to spare reading them again. */
const KEPT_VALUES = 2 ** 24;
const FIELD = 'scenarios.shocks';

function columnsIn(part: ShockColumns, names: readonly string[]): ArrayLike<number>[] {
  if (typeof part !== 'object' || !part)
    refuse(FIELD, `must have a column for each factor, got ${quote(part)}`);
  const stranger = Object.keys(part).find((name) => !names.includes(name));
  if (stranger !== undefined)
    refuse(
      FIELD,
      `has ${quote(stranger)}, which is not in scenarios.factors. ${didYouMean(stranger, names) || 'Add it there'}`,
    );
  return names.map((name) => {
    const { length } = part[name] ?? refuse(FIELD, `has no column ${quote(name)}`);
    if (length === undefined || length !== part[names[0]].length)
      refuse(`${FIELD}.${name}`, `must be a list as long as the first, got ${quote(part[name])}`);
    return part[name];
  });
}

export function givenSource(scenarios: GivenScenarios): Source {
  checkSettings('scenarios', scenarios, ['factors', 'shocks']);
  const { shocks } = scenarios;
  const names = Object.keys(scenarios.factors);
  const factors = names.map((name) => ({
    name,
    shock: oneOf(`scenarios.factors.${name}`, scenarios.factors[name], SHOCK_KINDS),
  }));
  const { length: width } = factors;
  const most = chunkRows(width);

  async function* read(): AsyncGenerator<Float64Array> {
    let [chunk, filled, count] = [new Float64Array(most * width), 0, 0];
    for await (const part of typeof shocks === 'function' ? shocks() : [shocks]) {
      const columns = columnsIn(part, names);
      if (count + columns[0].length > MOST_SCENARIOS)
        refuse(FIELD, `has more than the limit of ${MOST_SCENARIOS} scenarios`);
      for (let row = 0; row < columns[0].length; row++, count++) {
        for (let i = 0; i < width; i++) {
          const shock = columns[i][row];
          if (!Number.isFinite(shock))
            refuse(`${FIELD}.${names[i]}[${count}]`, `must be a finite number, got ${quote(shock)}`);
          chunk[filled * width + i] = shock;
        }
        if (++filled < most) continue;
        yield chunk;
        [chunk, filled] = [new Float64Array(most * width), 0];
      }
    }
    if (filled > 0) yield chunk.slice(0, filled * width);
  }

  const checksumOf = (data: Float64Array): string =>
    modelChecksum({ kind: 'shocks', tensors: { shocks: { shape: [data.length], data } } });
  const checksums: string[] = [];
  let kept: Float64Array[] | undefined = [];

  async function* readAgain(): AsyncGenerator<Float64Array> {
    const changed = (): never => refuse(FIELD, 'changed while the job was running');
    let k = 0;
    for await (const chunk of read()) yield checksumOf(chunk) === checksums[k++] ? chunk : changed();
    if (k < checksums.length) changed();
  }

  return {
    factors,
    coding: plainCoding(width),
    chunks: () => kept ?? readAgain(),
    async survey({ signal }) {
      const [low, high] = [Infinity, -Infinity].map((end) => new Float64Array(width).fill(end));
      let [count, stride] = [0, 1];
      let sample: number[][] = [];
      for await (const chunk of read()) {
        signal?.throwIfAborted();
        checksums.push(checksumOf(chunk));
        for (let at = 0; at < chunk.length; at += width, count++) {
          for (let i = 0; i < width; i++) {
            low[i] = Math.min(low[i], chunk[at + i]);
            high[i] = Math.max(high[i], chunk[at + i]);
          }
          if (count % stride > 0 || sample.push([...chunk.subarray(at, at + width)]) < 2 * SAMPLE_ROWS)
            continue;
          [sample, stride] = [sample.filter((_, k) => k % 2 === 0), 2 * stride];
        }
        if (count * width > KEPT_VALUES) kept = undefined;
        kept?.push(chunk);
      }
      if (count === 0) refuse(FIELD, 'has no scenarios');
      return { count, low, high, sample: Float64Array.from(sample.flat()), checksum: checksums.join() };
    },
  };
}
