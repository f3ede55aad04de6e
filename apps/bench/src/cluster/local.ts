// A server and workers of one's own, on a free loopback port. The cluster's tests use these too.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';

const KOLMO = fileURLToPath(new URL('../../../cli/bin/kolmo.js', import.meta.url));
export const LOOPBACK = '127.0.0.1';

export interface Ended {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Started {
  readonly child: ChildProcess;
  readonly ended: Promise<Ended>;
  /** Resolves when the process has printed this, and rejects if it ends first. */
  says(pattern: RegExp): Promise<void>;
  stop(signal?: NodeJS.Signals): Promise<Ended>;
}

const running = new Set<Started>();

function start(command: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Started {
  const child = spawn(command, args, { env: { ...process.env, KOLMO_CLUSTER: undefined, ...env } });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      printed[stream] += text;
      child.emit('printed');
    });
  }
  const ended = once(child, 'close').then(([code]): Ended => ({ code, ...printed }));
  const started: Started = {
    child,
    ended: ended.finally(() => running.delete(started)),
    async says(pattern) {
      while (!pattern.test(printed.stdout + printed.stderr)) {
        if ('code' in (await Promise.race([once(child, 'printed'), ended])))
          throw new Error(`${command} ended early: ${printed.stdout}${printed.stderr}`);
      }
    },
    stop: (signal = 'SIGTERM') => (child.kill(signal), started.ended),
  };
  running.add(started);
  return started;
}

export const stopAll = (): Promise<unknown> => Promise.all([...running].map((each) => each.stop('SIGKILL')));

export const kolmo = (args: readonly string[], env?: NodeJS.ProcessEnv): Started =>
  start(process.execPath, [KOLMO, ...args], env);

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export const serverProgram = (): string | undefined =>
  ['valkey-server', 'redis-server'].find((name) => spawnSync(name, ['--version']).status === 0);

export interface LocalServer extends Started {
  readonly port: number;
  readonly url: string;
}

/** It keeps nothing on disk. Later `settings` override earlier ones. */
export async function localServer(settings: readonly string[] = [], given?: number): Promise<LocalServer> {
  const program = serverProgram();
  if (!program) throw new Error('Neither valkey-server nor redis-server is on the PATH.');
  const port = given ?? (await freePort());
  const unsaved = ['--save', '', '--dir', tmpdir(), '--dbfilename', `kolmo-none-${port}.rdb`];
  const server = start(program, ['--bind', LOOPBACK, '--port', String(port), ...unsaved, ...settings]);
  await server.says(/Ready to accept connections/);
  return { ...server, port, url: `redis://${LOOPBACK}:${port}` };
}

/** A process of `kolmo worker` with one thread, once it is ready. */
export async function localWorker(url: string, ...flags: string[]): Promise<Started> {
  const worker = kolmo(['worker', '--threads', '1', '--json', ...flags], { KOLMO_CLUSTER: url });
  await worker.says(/is ready/);
  return worker;
}
