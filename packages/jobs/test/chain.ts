import { readFileSync } from 'node:fs';
import { readChain } from '@kolmo/market/chain';

export const CHAIN_TEXT = readFileSync(new URL('../../../examples/chain.csv', import.meta.url), 'utf8');
export const chain = readChain(CHAIN_TEXT);
