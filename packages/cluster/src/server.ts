// The connection to Valkey or Redis, and what its errors mean.
import { Redis } from 'ioredis';
import type { Address } from './address.js';
import { ClusterError } from './errors.js';

const OPENING_SECONDS = 10;
const RETRY_MILLISECONDS = 250;

const ADVICE: readonly [RegExp, string][] = [
  [/WRONGPASS|invalid password/, 'The user or the password is wrong.'],
  [/NOAUTH/, 'It wants a password: put :PASSWORD@ before the host.'],
  [/NOPERM/, 'The user needs the rights ~kolmo:* +@all -@dangerous +info.'],
  [/ECONNREFUSED/, 'Start Valkey or Redis there, or correct the URL.'],
  [/certificate required/, 'It wants a certificate: add cert=FILE&key=FILE to the URL.'],
  [/altnames/, 'Use the host name that its certificate has.'],
  [/certificate/, 'If its certificate comes from your own authority, add ?ca=FILE to the URL.'],
  [/\bOOM\b/, 'Raise its maxmemory.'],
  [
    /ECONNRESET|EPIPE|ETIMEDOUT|wrong version|no answer|closed/i,
    'A server with TLS needs rediss://, perhaps with ?cert=FILE&key=FILE, and one without needs redis://.',
  ],
];

async function within<Result>(work: Promise<Result>, milliseconds: number): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${milliseconds / 1000} s`)), milliseconds);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

export class Server {
  readonly redis: Redis;
  /** What last went wrong with the connection. */
  trouble: unknown;
  #isOpen = false;

  constructor(readonly address: Address) {
    this.redis = new Redis({
      ...address.options,
      lazyConnect: true,
      // Commands wait while the server is away. Those who send them decide when to give up.
      maxRetriesPerRequest: null,
      // Duplicates share this, so those that BullMQ makes stop with this one.
      retryStrategy: () => (this.#isOpen ? RETRY_MILLISECONDS : null),
      disconnectTimeout: RETRY_MILLISECONDS,
      maintNotifications: 'disabled',
    });
    this.redis.on('error', (error) => (this.trouble ??= error));
    this.redis.on('ready', () => this.#isOpen && (this.trouble = undefined));
  }

  /** Fails at the first fault, since that is most likely in the URL. */
  async open(): Promise<void> {
    await this.promptly(this.redis.connect());
    // A database that does not exist is an error after which ioredis goes on in the first one.
    if (this.trouble) throw this.failure(this.trouble);
    this.#isOpen = true;
  }

  /** For the first commands, which must not wait for a server that has gone or never answers. */
  async promptly<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await within(work, 1000 * OPENING_SECONDS);
    } catch (error) {
      throw this.failure(this.trouble ?? error);
    }
  }

  /** It has no `cause`, because the client's errors carry their commands. */
  failure(error: unknown, what = 'Cannot use the server'): ClusterError {
    const { label, options } = this.address;
    const { message, code } = error as NodeJS.ErrnoException;
    const said = (message || code || 'no reason given').trim().replace(/\.$/, '');
    const advice = ADVICE.find(([sign]) => sign.test(said))?.[1] ?? '';
    const text = options.password ? said.replaceAll(options.password, '***') : said;
    return new ClusterError(`${what} at ${label}: ${text}. ${advice}`.trim());
  }

  close(): void {
    this.#isOpen = false;
    this.redis.disconnect();
  }
}

/** Waits for a last piece of tidying, but not for a server that is gone. What is left there expires. */
export const briefly = (work: Promise<unknown>, milliseconds = 2000): Promise<unknown> =>
  within(work, milliseconds).catch(() => {});
