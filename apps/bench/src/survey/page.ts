// A user's page. The driver gives it `cpuSeconds`, and calls `time`.
import { timeCall } from './calls.js';
import type { Task, Timing } from './request.js';

declare const cpuSeconds: () => Promise<number>;

const time = (task: Task, folder: string): Promise<Timing> =>
  timeCall(task, {
    read: async (name) => new Uint8Array(await (await fetch(`${folder}/${name}`)).arrayBuffer()),
    device: async () => 'wasm',
    cpuSeconds,
  });

Object.assign(globalThis, { time });
