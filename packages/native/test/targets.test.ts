import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseDevice } from '@kolmo/kernel';
import { lower } from '@kolmo/kernel/target';
import { createNativeDevice, cudaDevice, nativeDevice } from '@kolmo/native';
import { afterAll, describe, test } from 'vitest';
import { targetSuite } from '../../kernel/test/target-suite.js';
import { printPtx } from '../src/cuda/ptx.js';

const exists = (command) => spawnSync(command, ['--version']).status === 0;
const folder = mkdtempSync(join(tmpdir(), 'kolmo-'));
afterAll(() => rmSync(folder, { recursive: true }));

function suiteIf(possible, name, device) {
  if (possible) targetSuite(name, device(), 8);
  else test.skip(`${name}: not on this machine`);
}

/** Assembles each kernel for a GPU, and runs it on wasm so that the suite can go on. */
function assembler() {
  const wasm = chooseDevice({ device: 'wasm' }, 0);
  const compile = (kernel, precision) => {
    const source = join(folder, 'kernel.ptx');
    writeFileSync(source, printPtx(lower(kernel, precision)).text);
    execFileSync('ptxas', ['-arch=sm_80', '-O1', source, '-o', join(folder, 'kernel.cubin')]);
    return wasm.compile(kernel, precision);
  };
  return { ...wasm, compile };
}

describe('devices', () => {
  const hasCompiler = exists(process.env.CC || 'cc');
  suiteIf(hasCompiler, 'native', nativeDevice);
  for (const cpu of process.env.KOLMO_TEST_CPUS?.split(',') ?? []) {
    suiteIf(hasCompiler, `native for ${cpu}`, () => createNativeDevice({ cpu }));
  }
  suiteIf(exists('nvidia-smi'), 'cuda', cudaDevice);
  suiteIf(exists('ptxas'), 'ptxas', assembler);
});
