// What this machine is, and what it has.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import type { Need } from './section.js';

function firstLine(program: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.split('\n')[0].trim() : undefined;
}

const card = (): string | undefined => firstLine('nvidia-smi', '--query-gpu=name', '--format=csv,noheader');

export const describeMachine = (): string =>
  [
    card(),
    cpus()[0].model.trim(),
    `${availableParallelism()} cores`,
    `Node ${process.versions.node}`,
    firstLine('cc', '--version'),
  ]
    .filter(Boolean)
    .join(', ');

const folderIn = (variable: string, data: string): Need => ({
  what: `${data} in \`${variable}\``,
  isMet: () => Boolean(process.env[variable]),
});

export const GPU: Need = { what: 'an NVIDIA GPU', isMet: () => card() !== undefined };
export const MARKET_DATA = folderIn('KOLMO_MARKET_DATA', 'real quotes');
export const TEXT_DATA = folderIn('KOLMO_TEXT_DATA', 'labelled text');
