import { writeFileSync } from 'node:fs';
import { generateNews } from './generate-news.js';

for (const [name, text] of Object.entries(generateNews())) {
  writeFileSync(new URL(`../signals/${name}.csv`, import.meta.url), text);
}
