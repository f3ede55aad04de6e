// Pages as a web developer would make them: Vite with no configuration, served on loopback and opened in Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { build, createLogger, createServer, preview } from 'vite';
import { onTestFinished } from 'vitest';

const HTML = '<!doctype html><link rel="icon" href="main.js"><script type="module" src="main.js"></script>';
const LOOPBACK = { host: '127.0.0.1', port: 0 };

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  // Chromium looks up its makers' hosts when it starts, and a test needs none of them.
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath, args });
}

/** A site in `project` whose one script is `source`. */
export async function site(project, source) {
  const root = await mkdtemp(join(project, 'site-'));
  await writeFile(join(root, 'index.html'), HTML);
  await writeFile(join(root, 'main.js'), source);
  return root;
}

export async function bundle(root) {
  const warnings = [];
  const warn = (message) => void warnings.push(message);
  const customLogger = { ...createLogger('error'), warn, warnOnce: warn };
  const { output } = await build({ root, configFile: false, customLogger, logLevel: 'warn' });
  const scripts = output.filter(({ fileName }) => fileName.endsWith('.js'));
  return { warnings, scripts };
}

function addressOf(server) {
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

export const serveBuilt = async (root, headers = {}) =>
  addressOf(await preview({ root, configFile: false, logLevel: 'error', preview: { ...LOOPBACK, headers } }));

export async function serveInDevelopment(root) {
  const server = await createServer({ root, configFile: false, logLevel: 'error', server: LOOPBACK });
  return addressOf(await server.listen());
}

/** What the page's script leaves in `window.result`, and the workers that it started. */
export async function visit(browser, address) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const failure = new Promise((_, reject) => page.on('pageerror', reject));
  const result = await Promise.race([failure, page.goto(address).then(() => page.evaluate('window.result'))]);
  return { result, workers: page.workers().length };
}
