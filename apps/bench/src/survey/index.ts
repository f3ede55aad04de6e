// Times every feature through every interface. See README.md.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { oneOf } from '@kolmo/kernel/settings';
import type { Site } from './browser.js';
import { timeCommand, timeLibrary } from './processes.js';
import type { Task, Timing } from './request.js';
import { ROUTE_NAMES, type RouteName, ROUTES, type Size, SIZES } from './routes.js';
import { type Cell, spellCell, type SurveyRow } from './table.js';

export { type SurveyRow, surveyTable } from './table.js';

export interface SurveySettings {
  readonly size?: readonly Size[];
  readonly route?: readonly RouteName[];
  /** Seconds after which a cell has failed. */
  readonly limit?: number;
  /** A folder in which to leave the inputs, for a profiler. */
  readonly keep?: string;
}

const failed = (error: unknown): Cell => ({ failure: (error as Error).message });

export async function survey(
  names: readonly string[] = [],
  settings: SurveySettings = {},
): Promise<SurveyRow[]> {
  const { size: sizes = SIZES, route: routes = ROUTE_NAMES, limit: limitSeconds = 60, keep } = settings;
  const { FEATURES } = await import('./features.js');
  for (const name of names) oneOf('feature', name, Object.keys(FEATURES));
  const scratch = await mkdtemp(join(tmpdir(), 'kolmo-survey-'));
  const root = resolve(keep ?? scratch);
  let site: Promise<Site> | undefined;

  async function save(name: string, size: Size, folder: string): Promise<Task> {
    const { command, files, operands, flags = {} } = await FEATURES[name][size].request();
    await mkdir(folder, { recursive: true });
    for (const [file, contents] of Object.entries(files)) await writeFile(join(folder, file), contents);
    const saved = Object.keys(files);
    return { command, flags, files: saved, operands: operands ?? [saved[0]], answer: FEATURES[name].answer };
  }

  async function time(task: Task, route: RouteName, id: string): Promise<Timing> {
    const { through, device, cache } = ROUTES[route];
    const place = { folder: join(root, id), cache: join(scratch, `${id}-${cache}`), limitSeconds };
    if (through !== 'browser')
      return (through === 'library' ? timeLibrary : timeCommand)(task, device, place);
    site ??= import('./browser.js').then(({ openSite }) => openSite(root));
    return (await site).time(task, place);
  }

  async function rowOf(name: string, size: Size): Promise<SurveyRow> {
    const { tolerance = 1e-5, hasNoDevice, [size]: input } = FEATURES[name];
    const id = `${name}-${size}`;
    const task = save(name, size, join(root, id));
    const cells: Partial<Record<RouteName, Cell>> = {};
    for (const route of routes) {
      if (hasNoDevice && ROUTES[route].device !== 'wasm') continue;
      cells[route] = await task.then((saved) => time(saved, route, id)).catch(failed);
      console.error(`${name} ${size} ${route}: ${spellCell(cells[route])}`);
    }
    return { feature: name, size, input: input.summary, tolerance, cells };
  }

  const rows: SurveyRow[] = [];
  try {
    for (const name of names.length > 0 ? names : Object.keys(FEATURES))
      for (const size of sizes) rows.push(await rowOf(name, size));
  } finally {
    // A site that did not open has already failed its cells.
    await site?.then((opened) => opened.close(), failed);
    await rm(scratch, { recursive: true });
  }
  return rows;
}
