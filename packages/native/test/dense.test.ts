import { spawnSync } from 'node:child_process';
import { cudaDevice, nativeDevice } from '@kolmo/native';
import { test } from 'vitest';
import { denseSuite } from '../../math/test/dense-suite.js';

for (const [name, command, device] of [
  ['native', process.env.CC || 'cc', nativeDevice],
  ['cuda', 'nvidia-smi', cudaDevice],
]) {
  if (spawnSync(command, ['--version']).status === 0) denseSuite(name, device());
  else test.skip(`dense algebra on ${name}: not on this machine`);
}
