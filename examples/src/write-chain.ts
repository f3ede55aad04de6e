import { writeFile } from 'node:fs/promises';
import { generateChain } from './generate-chain.js';

await writeFile(new URL('../chain.csv', import.meta.url), generateChain());
