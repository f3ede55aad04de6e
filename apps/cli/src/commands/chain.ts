import { readFileLimited } from '@kolmo/io/files';
import { describeImpliedVol, impliedVolJob, impliedVolTable } from '@kolmo/jobs/quotes';
import type { Chain } from '@kolmo/market';
import { loadChain } from '@kolmo/market/chain';
import { execute } from '../execute.js';
import { type ChainFlags, marketFlags } from '../flags.js';
import { writerOf } from '../table-writer.js';

export async function openChain(name: string, flags: ChainFlags): Promise<Chain> {
  const curve = flags.curve === undefined ? undefined : await readFileLimited(flags.curve);
  return loadChain(await readFileLimited(name), { ...marketFlags(flags), name, curve });
}

export function impliedVol(path: string, flags: ChainFlags & { readonly out?: string }): Promise<void> {
  const { out } = flags;
  const write = writerOf(out);
  return execute(flags, { inputs: [path, flags.curve], out }, async (options) => {
    const result = await impliedVolJob(await openChain(path, flags), options);
    await write?.(impliedVolTable(result));
    return {
      result,
      table: out,
      describe: () => describeImpliedVol(result),
      report: ({ impliedVolReport }) => impliedVolReport(result, path),
    };
  });
}
