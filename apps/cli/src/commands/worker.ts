import { startWorker } from '@kolmo/cluster';
import type { CommonFlags } from '../flags.js';
import { refuseReport } from '../report-files.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

const say = (sentence: string): void => void process.stderr.write(`kolmo: ${sentence}\n`);

export async function worker(flags: CommonFlags & { readonly redis: string }): Promise<void> {
  const { redis, threads, device, json } = flags;
  refuseReport(flags, 'A worker has no report. Give --report to the command with --cluster.');
  const running = await startWorker(redis, { threads, device, onNotice: say });
  const { profile, server, counts } = running;
  await new Promise((resolve) => {
    let now = false;
    const stop = (): void => {
      if (!now) say('Stopping after the tasks at work. Another signal stops at once.');
      resolve(running.stop({ now }));
      now = true;
    };
    for (const signal of SIGNALS) process.on(signal, stop);
    const devices = Object.keys(profile.devices).join(', ');
    say(`Worker ${profile.name} is ready on ${server}. Threads: ${profile.threads}. Devices: ${devices}.`);
  });
  const text = `Did ${counts.tasks} tasks, of which ${counts.failed} failed.`;
  process.stdout.write(`${json ? JSON.stringify({ ...profile, server, ...counts }) : text}\n`);
}
