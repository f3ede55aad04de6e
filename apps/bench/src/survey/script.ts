// A user's program, run in the folder of its files: `node script.js TASK DEVICE`.
import { readFile } from 'node:fs/promises';
import { timeCall } from './calls.js';
import { cpuSeconds } from './cpu.js';
import type { Task } from './request.js';

const [task, device] = process.argv.slice(2);
await timeCall(JSON.parse(task) as Task, {
  read: (name) => readFile(name),
  device: async () => (device === 'native' ? (await import('@kolmo/native')).nativeDevice() : 'wasm'),
  cpuSeconds,
}).then(
  (timing) => console.log(JSON.stringify(timing)),
  (error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  },
);
