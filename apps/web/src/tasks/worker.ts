import { textOf } from '@kolmo/jobs/parts';
import { InputError } from '@kolmo/kernel/errors';
import { config } from 'zod/v4/core';
import type { Context, Reply, Request } from './protocol.js';

// Zod would try `new Function`, which the page's policy reports as a violation.
config({ jitless: true });

export const TASKS = {
  surface: async () => (await import('./surface.js')).surface,
  check: async () => (await import('./price.js')).check,
  price: async () => (await import('./price.js')).price,
  train: async () => (await import('./train.js')).train,
};

const PROGRESS_MILLISECONDS = 50;

const reply = (message: Reply): void => postMessage(message);

function contextOf(width: number): Context {
  let last = { stage: '', time: 0 };
  return {
    width,
    show: (...parts) => reply({ type: 'show', parts: parts.map(textOf) }),
    onProgress({ stage, fraction }) {
      if (stage === last.stage && performance.now() < last.time + PROGRESS_MILLISECONDS) return;
      last = { stage, time: performance.now() };
      reply({ type: 'progress', stage, fraction });
    },
  };
}

addEventListener('message', async ({ data: { task, input, width } }: MessageEvent<Request>) => {
  try {
    const run = await TASKS[task]();
    reply({ type: 'done', result: await run(input as never, contextOf(width)) });
  } catch (error) {
    const fault =
      error instanceof InputError
        ? { message: error.message, ...error.place }
        : { message: `The work failed. ${String(error)}` };
    reply({ type: 'fault', fault });
  }
});
