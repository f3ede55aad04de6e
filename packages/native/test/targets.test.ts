import { createNativeDevice, cudaDevice, nativeDevice } from '@kolmo/native';
import { describe, test } from 'vitest';
import { networkSuite, targetSuite } from '../../kernel/test/target-suite.js';
import { assembler, exists } from './machine.js';
import { simulatedCuda } from './simulator.js';

function suiteIf(possible, name, device) {
  if (possible) targetSuite(name, device(), 8);
  else test.skip(`${name}: not on this machine`);
}

describe('devices', () => {
  const hasCompiler = exists(process.env.CC || 'cc');
  suiteIf(hasCompiler, 'native', nativeDevice);
  for (const cpu of process.env.KOLMO_TEST_CPUS?.split(',') ?? []) {
    suiteIf(hasCompiler, `native for ${cpu}`, () => createNativeDevice({ cpu }));
  }
  suiteIf(exists('nvidia-smi'), 'cuda', cudaDevice);
  // The simulator is slow, so all of the suite runs on it only in a longer search.
  if (hasCompiler)
    (process.env.KOLMO_TEST_GRAPHS ? targetSuite : networkSuite)('simulated cuda', simulatedCuda());
  suiteIf(exists('ptxas'), 'ptxas', assembler);
});
