import { defineKernel, runSync, type Runtime } from '@kolmo/kernel';

let runtime: Runtime | undefined;

/** What a result records when plain JavaScript computed it. */
export const hostRuntime = (): Runtime =>
  (runtime ??= runSync(defineKernel({ outputs: { zero: 0 } }), { rows: 1 }, { device: 'js' }).runtime);
