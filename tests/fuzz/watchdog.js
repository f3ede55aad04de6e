// A thread that ends its process when one case takes too much. Processor time is the same on a busy machine.
import { writeSync } from 'node:fs';
import { workerData as running } from 'node:worker_threads';

const MOST_SECONDS = Number(process.env.KOLMO_FUZZ_SECONDS ?? 20);
const MOST_BYTES = 2 * 2 ** 30;

function stop(reason) {
  writeSync(2, `${reason}\n`);
  process.kill(process.pid, 'SIGKILL');
}

let [number, start] = [-1, 0];
setInterval(() => {
  const { user, system } = process.cpuUsage();
  const seconds = (user + system) / 1e6;
  if (Atomics.load(running, 0) !== number) [number, start] = [Atomics.load(running, 0), seconds];
  if (seconds - start > MOST_SECONDS) stop(`No answer within ${MOST_SECONDS} s of processor time.`);
  if (process.memoryUsage.rss() > MOST_BYTES) stop('More than 2 GiB of memory.');
}, 50);
