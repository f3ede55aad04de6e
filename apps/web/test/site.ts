// The built workbench in a folder of a plain static host on loopback, which sets no header of policy or isolation.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launch } from '../../../tests/installed/browser.js';

const FOLDER = '/some/folder/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

export const PHONE = {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
  deviceScaleFactor: 2,
};

export async function startSite() {
  /** Requests for anything but one of the site's files as it is, which is how data would have to travel. */
  const strays = [];
  const server = createServer(async ({ method, url, headers }, response) => {
    const name = url === FOLDER ? 'index.html' : url.slice(FOLDER.length);
    const isPlain =
      method === 'GET' && url.startsWith(FOLDER) && /^(assets\/)?[\w.-]+$/.test(name) && !headers.cookie;
    const body = isPlain && (await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => false));
    if (!body) strays.push(`${method} ${url}`);
    response
      .writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(name)] ?? 'text/plain' })
      .end(body || '');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await launch();
  afterAll(async () => {
    await browser.close();
    server.close();
  });

  /** Every visit also checks that nothing was sent, that the policy blocked nothing, and that no script failed. */
  return async function visit(name, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
    context.setDefaultTimeout(90_000);
    const page = await context.newPage();
    const complaints = [];
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== origin || request.postData()) complaints.push(request.url());
    });
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    onTestFinished(async () => {
      await context.close();
      expect([...complaints, ...strays.splice(0)]).toEqual([]);
    });
    await page.goto(`${origin}${FOLDER}#${name}`);
    const view = page.locator('.view:visible');
    return {
      page,
      view,
      complaints,
      field: (label) => view.getByLabel(label, { exact: true }).filter({ visible: true }),
      press: (name) => view.getByRole('button', { name, exact: true }).click(),
      status: view.locator('.state [role=status]'),
      alert: view.locator('.output > [role=alert]'),
      idle: () => view.locator('.results[aria-busy=false]').waitFor({ state: 'attached' }),
      /** The number on the tile with this label. */
      tile: async (label) =>
        Number(
          await view
            .locator('.tiles div', { hasText: new RegExp(`^${label}[-\\d–]`) })
            .locator('strong')
            .textContent(),
        ),
    };
  };
}
