// A server's URL. It may hold a password in any place if it was mistyped, so no message repeats any of it.
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { InputError } from '@kolmo/kernel/errors';
import type { RedisOptions } from 'ioredis';

export interface Address {
  /** Host and port, for messages. */
  readonly label: string;
  readonly options: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
  /** How long a coordinator waits for a missing server or missing workers. */
  readonly waitSeconds: number | undefined;
}

const TLS_FILES = ['ca', 'cert', 'key'] as const;
const REDIS_PORT = 6379;
const LONGEST_WAIT = 86_400;

function refuse(problem: string): never {
  throw new InputError(`The cluster's URL ${problem}.`, { field: 'url' });
}

function parsed(text: string): { url: URL; user: string; secret: string } {
  try {
    const url = new URL(text.trim());
    const hasStrayParts =
      !/^(?:\/\d{0,5})?$/.test(url.pathname) || `${url.search}${url.hash}`.includes('@') || url.hash;
    if (/^rediss?:$/.test(url.protocol) && url.hostname && !hasStrayParts)
      return { url, user: decodeURIComponent(url.username), secret: decodeURIComponent(url.password) };
  } catch {
    // Node's error would quote the URL.
  }
  refuse(
    'must look like HOST:PORT, :PASSWORD@HOST:PORT/DATABASE or USER:PASSWORD@HOST:PORT, after redis:// or rediss://. ' +
      'In a password, write / as %2F, ? as %3F, # as %23 and % as %25',
  );
}

async function tlsOf({ protocol, searchParams }: URL, host: string): Promise<RedisOptions['tls']> {
  const given = TLS_FILES.filter((name) => searchParams.has(name));
  if (protocol === 'redis:')
    return given.length > 0 ? refuse(`has ${given[0]}=, which needs rediss://`) : undefined;
  if (given.includes('cert') !== given.includes('key')) refuse('needs both cert= and key=, or neither');
  const files = given.map(async (name) => [
    name,
    await readFile(searchParams.get(name)!).catch(({ code }: NodeJS.ErrnoException) =>
      refuse(`has a ${name}= file that cannot be read (${code})`),
    ),
  ]);
  // Node names the host to the server only when told to, and hosted servers route by it.
  return { ...Object.fromEntries(await Promise.all(files)), servername: isIP(host) ? undefined : host };
}

export async function addressOf(text: string): Promise<Address> {
  const { url, user, secret } = parsed(text);
  const known: readonly string[] = [...TLS_FILES, 'wait'];
  if ([...url.searchParams.keys()].some((name) => !known.includes(name)))
    refuse('takes only ca=, cert=, key= and wait= after its question mark');
  const wait = url.searchParams.get('wait');
  const waitSeconds = wait === null ? undefined : Number(wait);
  if (waitSeconds !== undefined && !(waitSeconds >= 1 && waitSeconds <= LONGEST_WAIT))
    refuse(`needs a wait= of 1 to ${LONGEST_WAIT} seconds`);
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const port = Number(url.port || REDIS_PORT);
  // One word before the @ is a password, as for redis-cli.
  const [username, password] = secret ? [user || undefined, secret] : [undefined, user || undefined];
  const db = Number(url.pathname.slice(1));
  return {
    label: `${url.hostname}:${port}${db ? `/${db}` : ''}`,
    options: { host, port, db, username, password, tls: await tlsOf(url, host) },
    waitSeconds,
  };
}
