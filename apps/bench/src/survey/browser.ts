// Times a task in Chromium, on a page that Vite bundles and serves on loopback.
import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { totalOf } from '@kolmo/math/mean';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import type { Place } from './processes.js';
import type { Task, Timing } from './request.js';

const PAGE = fileURLToPath(new URL('page.js', import.meta.url));
const HTML = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script>';
/** Chromium looks up its makers' hosts when it starts, and the survey needs none of them. */
const OFFLINE = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

export interface Site {
  time(task: Task, place: Place): Promise<Timing>;
  close(): Promise<void>;
}

/** Serves `root`, in which the tasks' folders must lie. */
export async function openSite(root: string): Promise<Site> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const rolldownOptions = { input: PAGE, output: { entryFileNames: 'page.js' } };
  const output = { outDir: root, emptyOutDir: false, rolldownOptions };
  const config = { root, configFile: false, logLevel: 'error', build: output } as const;
  await build(config);
  await writeFile(join(root, 'index.html'), HTML);
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const session = await browser.newBrowserCDPSession();
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });

  async function cpuSeconds(): Promise<number> {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return totalOf(processInfo, ({ cpuTime }) => cpuTime);
  }

  return {
    async time(task, { folder, limitSeconds }) {
      // Each page has a context of its own, so it finds no code in a cache.
      const page = await browser.newPage();
      const reason = `No answer in ${limitSeconds} s.`;
      const timer = setTimeout(() => void page.close({ reason }), 1e3 * limitSeconds);
      try {
        await page.exposeFunction('cpuSeconds', cpuSeconds);
        await page.goto(server.resolvedUrls!.local[0]);
        return await page.evaluate<Timing>(`time(...${JSON.stringify([task, basename(folder)])})`);
      } finally {
        clearTimeout(timer);
        await page.close();
      }
    },
    async close() {
      await Promise.all([browser.close(), server.close()]);
    },
  };
}
