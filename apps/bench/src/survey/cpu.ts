import { readFileSync } from 'node:fs';
import { totalOf } from '@kolmo/math/mean';

const TICKS_A_SECOND = 100;

/** Of this process and all that it has waited for, such as the C compiler. Only Linux tells that: see proc(5). */
export function cpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)!.split(' ');
  return totalOf(fields.slice(11, 15), Number) / TICKS_A_SECOND;
}
