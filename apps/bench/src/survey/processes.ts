// Times a task in a new Node process, as a program that calls the library or as the command.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { cpuSeconds } from './cpu.js';
import { answerIn, type Task, type Timing } from './request.js';

const SCRIPT = fileURLToPath(new URL('script.js', import.meta.url));
const KOLMO = fileURLToPath(new URL('../bin/kolmo.js', import.meta.resolve('@kolmo/cli')));

export interface Place {
  /** Holds the task's files. */
  readonly folder: string;
  /** Of compiled native code. */
  readonly cache: string;
  readonly limitSeconds: number;
}

async function node(args: readonly string[], { folder, cache, limitSeconds }: Place): Promise<string> {
  const env = { ...process.env, KOLMO_CACHE: cache };
  const options = { cwd: folder, env, timeout: 1e3 * limitSeconds, maxBuffer: Infinity };
  try {
    return (await promisify(execFile)(process.execPath, args, options)).stdout;
  } catch (error) {
    const { killed, stderr, message } = error as Error & { killed?: boolean; stderr?: string };
    throw new Error(killed ? `No answer in ${limitSeconds} s.` : stderr?.trim() || message, { cause: error });
  }
}

export const timeLibrary = async (task: Task, device: string, place: Place): Promise<Timing> =>
  JSON.parse(await node([SCRIPT, JSON.stringify(task), device], place)) as Timing;

export async function timeCommand(task: Task, device: string, place: Place): Promise<Timing> {
  const flags = Object.entries({ ...task.flags, device }).map(([flag, value]) => `--${flag}=${value}`);
  const [cpuStart, start] = [cpuSeconds(), performance.now()];
  const printed = await node(
    [KOLMO, ...task.command.split(' '), ...task.operands, ...flags, '--json'],
    place,
  );
  return {
    seconds: (performance.now() - start) / 1e3,
    cpuSeconds: cpuSeconds() - cpuStart,
    answer: answerIn(JSON.parse(printed), task.answer),
  };
}
