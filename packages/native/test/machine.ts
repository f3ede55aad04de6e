import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseDevice } from '@kolmo/kernel';
import { perKernel } from '@kolmo/kernel/target';
import { lowerForTeams } from '../src/cuda/module.js';
import { printPtx } from '../src/cuda/ptx.js';

export const exists = (command) => spawnSync(command, ['--version']).status === 0;

/** A device that assembles each kernel for a GPU, and then runs it on wasm so that a test can go on. */
export function assembler() {
  const wasm = chooseDevice({ device: 'wasm' }, 0);
  const compile = perKernel((kernel, precision) => {
    const folder = mkdtempSync(join(tmpdir(), 'kolmo-'));
    try {
      writeFileSync(join(folder, 'kernel.ptx'), printPtx(lowerForTeams(kernel, precision), 2 ** 16).text);
      execFileSync('ptxas', ['-arch=sm_80', '-O0', 'kernel.ptx', '-o', 'kernel.cubin'], { cwd: folder });
    } finally {
      rmSync(folder, { recursive: true });
    }
    return wasm.compile(kernel, precision);
  });
  return { ...wasm, compile };
}
