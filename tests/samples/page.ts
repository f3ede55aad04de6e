// The code samples and links of the project's Markdown pages. CONTRIBUTING.md describes the marks.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../../scripts/workspace.js';

const MARK = /^<!-- sample (continues|needs|after)\b([^]*?)-->\s*$/;
const LANGUAGES = { javascript: 'js', typescript: 'ts', bash: 'sh', shell: 'sh', jsonc: 'json' };

/** Paths from the root, of committed and new pages alike. */
export const pagePaths = () =>
  execFileSync('git', ['ls-files', '-co', '--exclude-standard', '*.md'], { cwd: ROOT, encoding: 'utf8' })
    .split('\n')
    .filter((path) => path && !/^\.changeset|CHANGELOG/.test(path) && existsSync(join(ROOT, path)));

const plain = ({ tokens, text }) => (tokens ? tokens.map(plain).join('') : text);

export function readPage(path) {
  const source = readFileSync(join(ROOT, path), 'utf8');
  const page = { path, samples: [], links: [], anchors: [] };
  const slugger = new Slugger();
  let marks = {};
  let offset = 0;

  function addSample({ lang, text, raw }) {
    offset = Math.max(source.indexOf(raw, offset), offset);
    const line = source.slice(0, offset).split('\n').length;
    const language = LANGUAGES[lang] ?? lang;
    const code = marks.after ? `${marks.after}\n${text}` : text;
    if ('continues' in marks) page.samples.findLast((one) => one.language === language).code += `\n${code}`;
    else page.samples.push({ language, code, line, needs: marks.needs });
    marks = {};
  }

  void marked.walkTokens(marked.lexer(source), (token) => {
    if (token.type === 'code') addSample(token);
    if (token.type === 'link' || token.type === 'image') page.links.push(token.href);
    if (token.type === 'heading') page.anchors.push(slugger.slug(plain(token)));
    if (token.type !== 'html') return;
    const [, mark, text] = MARK.exec(token.text.trim()) ?? [];
    if (mark) marks[mark] = text.trim();
    else page.links.push(...[...token.text.matchAll(/\b(?:src|href)="([^"]+)"/g)].map(([, href]) => href));
  });
  return page;
}

export const isProgram = ({ language }) => language === 'ts' || language === 'js';
