// The frame of every report: one file with no script, and nothing to fetch.
import type { Facts, Grid, Notes, Section } from '../summary/section.js';
import { type Content, Markup, markup } from './html.js';

const STYLE = `
:root { color-scheme: light; --ink: #1c2530; --soft: #5b6876; --line: #e1e6ec; --tint: #f5f7fa; }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1080px; padding: 36px 24px 64px; color: var(--ink); background: white;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; }
h2 { margin: 48px 0 8px; padding-top: 16px; border-top: 2px solid var(--ink); font-size: 21px; }
h3, summary { margin: 28px 0 6px; font-size: 16px; font-weight: 700; }
summary { cursor: pointer; }
p { margin: 6px 0; max-width: 92ch; }
header p, figcaption, small, .remark { color: var(--soft); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 12px; margin: 24px 0; }
.tiles div { padding: 14px 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--tint); }
.tiles strong { display: block; font-size: 26px; line-height: 1.3; }
.warning { padding: 4px 18px; border-left: 4px solid #c2362b; background: #fdf1f0; }
.warning h3 { margin-top: 10px; color: #a12a21; }
figure { margin: 0; }
figure svg { max-width: 100%; height: auto; margin-top: 8px; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 20px 4px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th, .number { white-space: nowrap; }
tbody th { font-weight: 400; }
.number { text-align: right; }
.value { font-weight: 600; white-space: nowrap; }
pre { padding: 12px 16px; overflow-x: auto; border-radius: 8px; background: var(--tint); font-size: 13px; }
ul { padding-left: 20px; }`;

const LONGEST_OPEN_TABLE = 24;

function factTable({ title, facts }: Facts): Markup {
  const rows = facts.map(
    ([label, value, remark = '']) =>
      markup`<tr><th>${label}</th><td class="value">${value}</td><td class="remark">${remark}</td></tr>`,
  );
  return markup`<h3>${title}</h3><div class="scroll"><table><tbody>${rows}</tbody></table></div>`;
}

function gridTable(grid: Grid): Markup {
  const { title, header, rows, textColumns } = grid;
  const cells = (tag: string, row: readonly string[]): Markup[] =>
    row.map((cell, i) =>
      textColumns.includes(i)
        ? markup`<${tag}>${cell}</${tag}>`
        : markup`<${tag} class="number">${cell}</${tag}>`,
    );
  const body = rows.map((row) => markup`<tr>${cells('td', row)}</tr>\n`);
  const table = markup`<div class="scroll"><table><thead><tr>${cells('th', header)}</tr></thead><tbody>${body}</tbody></table></div>`;
  return rows.length > LONGEST_OPEN_TABLE
    ? markup`<details><summary>${title}</summary>${table}</details>`
    : markup`<h3>${title}</h3>${table}`;
}

function noteList({ title, notes, isWarning }: Notes): Markup {
  const list = markup`<h3>${title}</h3><ul>${notes.map((note) => markup`<li>${note}</li>`)}</ul>`;
  return isWarning ? markup`<div class="warning">${list}</div>` : list;
}

export const sections = (...parts: readonly Section[]): Markup[] =>
  parts.map((part) =>
    'facts' in part ? factTable(part) : 'rows' in part ? gridTable(part) : noteList(part),
  );

export function tiles(figures: Facts['facts']): Markup {
  const each = figures.map(
    ([label, value, remark = '']) =>
      markup`<div>${label}<strong>${value}</strong><small>${remark}</small></div>`,
  );
  return markup`<div class="tiles">${each}</div>`;
}

export const heading = (title: string): Markup => markup`<h2>${title}</h2>`;

export const listing = (title: string, data: object): Markup =>
  markup`${heading(title)}<pre>${JSON.stringify(data, undefined, 2)}</pre>`;

export const figure = (title: string, caption: string, chart: Markup): Markup =>
  markup`<figure><h3>${title}</h3><figcaption><p>${caption}</p></figcaption>${chart}</figure>`;

/** A report is for passing on, so it names its input without the folders that lead to it. */
export const baseName = (path: string): string => path.split(/[\\/]/).at(-1)!;

export function page(title: string, subtitle: string, body: Content): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header><h1>${title}</h1><p>${subtitle}</p></header>
<main>${body}</main>
</body>
</html>
`.text;
}
