import { cudaDevice, nativeDevice } from '@kolmo/native';
import { test } from 'vitest';
import { denseSuite } from '../../math/test/dense-suite.js';
import { exists } from './machine.js';

for (const [name, command, device] of [
  ['native', process.env.CC || 'cc', nativeDevice],
  ['cuda', 'nvidia-smi', cudaDevice],
]) {
  if (exists(command)) denseSuite(name, device());
  else test.skip(`dense algebra on ${name}: not on this machine`);
}
