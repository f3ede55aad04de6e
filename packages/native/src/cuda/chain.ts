// Calls that feed one another on the card, queued for many steps at a time.
import type { Chain, Copy } from '@kolmo/kernel/target';
import type { Driver } from './driver.js';
import { launcher, type Launchable } from './module.js';
import { BLOCK_THREADS, COPY_FIELDS } from './routines.js';

/** Work to do in one allocation: `start` sends it and sets it running, and `finish` fetches the results. */
export interface CardJob {
  readonly bytes: number;
  start(driver: Driver, address: bigint): void;
  finish(driver: Driver, address: bigint): void;
}

const ALIGNMENT = 256;
const aligned = (bytes: number): number => ALIGNMENT * Math.ceil(bytes / ALIGNMENT);

const blocksOf = (copies: readonly Copy[]): number =>
  copies.reduce((total, { length }) => total + Math.ceil(length / BLOCK_THREADS), 0);

function tableOf(copies: readonly Copy[], address: bigint): BigUint64Array {
  const table = new BigUint64Array(COPY_FIELDS * blocksOf(copies));
  let at = 0;
  for (const { from, to, length, fromStride, toStride } of copies) {
    for (let done = 0; done < length; done += BLOCK_THREADS) {
      table[at++] = address + BigInt(8 * (from + done));
      table[at++] = address + BigInt(8 * (to + done));
      table[at++] = BigInt(8 * fromStride);
      table[at++] = BigInt(8 * toStride);
      table[at++] = BigInt(Math.min(length - done, BLOCK_THREADS));
    }
  }
  return table;
}

type Stage = Omit<Chain['stages'][number], 'kernel' | 'precision'> & { readonly launchable: Launchable };

/** Memory holds the chain's numbers, then the tables of its copies, then scratch that the stages take in turn. */
export function chainJob(
  { length, steps, stages, sent, fetched }: Omit<Chain, 'stages'> & { readonly stages: readonly Stage[] },
  copyEntry: () => unknown,
): CardJob {
  let end = 8 * length;
  const tablesAt = stages.map(({ copies }) => {
    const at = end;
    end += 8 * COPY_FIELDS * blocksOf(copies);
    return at;
  });
  return {
    bytes: aligned(end) + Math.max(...stages.map(({ launchable }) => launchable.scratchBytes), ALIGNMENT),
    start(driver, address) {
      const of = (position: number): bigint => address + BigInt(8 * position);
      for (const [at, values] of sent)
        if (values.length > 0) driver.call('cuMemcpyHtoD_v2', of(at), values, values.byteLength);
      const [scratch, step] = [address + BigInt(aligned(end)), new Uint32Array(1)];
      const launches = stages.flatMap(({ launchable, copies, firstRow, ...at }, k) => {
        const addresses = {
          scratch,
          parameters: of(at.parametersAt),
          columns: of(at.columnsAt),
          sums: of(at.sumsAt),
        };
        const call = launchable.at(addresses, firstRow);
        if (copies.length === 0) return [call];
        const [table, tableAt] = [tableOf(copies, address), address + BigInt(tablesAt[k])];
        driver.call('cuMemcpyHtoD_v2', tableAt, table, table.byteLength);
        return [
          call,
          launcher(driver, copyEntry(), { blocks: blocksOf(copies) }, [BigUint64Array.of(tableAt), step]),
        ];
      });
      for (; step[0] < steps; step[0]++) for (const launch of launches) launch();
    },
    finish(driver, address) {
      for (const [at, values] of fetched)
        if (values.length > 0)
          driver.call('cuMemcpyDtoH_v2', values, address + BigInt(8 * at), values.byteLength);
    },
  };
}
