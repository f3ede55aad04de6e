// Prints each case's input before it runs, and then its outcome.
import { writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { InputError } from '@kolmo/kernel/errors';
import { Chance } from './chance.js';

const [target, from, to] = process.argv.slice(2);
const { caseOf } = await import(`./targets/${target}.js`);
const print = (message) => writeSync(1, `${JSON.stringify(message)}\n`);
const running = new Int32Array(new SharedArrayBuffer(4));
const watchdog = new Worker(new URL('watchdog.js', import.meta.url), { workerData: running });

/** JavaScript's own words, or a value that was never read, name no cause. */
const VAGUE =
  /\[object Object\]|Cannot read properties|is not a function or|is not iterable|Maximum call stack/;

async function outcomeOf(run) {
  try {
    await run();
    return { outcome: 'answered' };
  } catch (error) {
    if (error?.name === 'AbortError') return { outcome: 'cancelled' };
    if (error instanceof InputError && !VAGUE.test(error.message)) return { outcome: 'refused' };
    return { fault: String(error?.stack ?? error).slice(0, 1200) };
  }
}

for (let number = Number(from); number < Number(to); number++) {
  Atomics.store(running, 0, number);
  const { input, run } = await caseOf(new Chance(number));
  print({ input: input.slice(0, 600) });
  print(await outcomeOf(run));
}
await watchdog.terminate();
process.exit(0);
