import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { connectCluster } from '@kolmo/cluster';
import { beforeAll, expect, test } from 'vitest';
import {
  freePort,
  kolmo,
  localServer,
  localWorker,
  LOOPBACK,
  output,
  scratch,
  simulation,
} from './support.js';

const PASSWORD = 'hush p@ss/w#rd?%:é';
const ENCODED = encodeURIComponent(PASSWORD);
const [CERTIFICATE, KEY] = [scratch('server.crt'), scratch('server.key')];
const FILES = `ca=${CERTIFICATE}&cert=${CERTIFICATE}&key=${KEY}`;

let plain, secure, closed;
beforeAll(async () => {
  const subject = ['-subj', '/CN=kolmo-test', '-addext', `subjectAltName=IP:${LOOPBACK}`];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', KEY];
  execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', CERTIFICATE], { stdio: 'pipe' });
  const tlsPort = await freePort();
  // oxfmt-ignore
  const { port } = await localServer([
    '--requirepass', 'hush-default',
    '--user', 'desk', 'on', `>${PASSWORD.replace(' ', '+')}`, '~kolmo:*', '+@all', '-@dangerous', '+info',
    '--user', 'reader', 'on', '>hush-reader', '~other:*', '+@all',
    '--tls-port', String(tlsPort), '--tls-cert-file', CERTIFICATE, '--tls-key-file', KEY, '--tls-ca-cert-file', CERTIFICATE,
  ]);
  [plain, secure, closed] = [port, tlsPort, await freePort()].map((each) => `${LOOPBACK}:${each}`);
});

test('a user with few rights works over TLS, and the password is printed nowhere', async () => {
  const url = `rediss://desk:${ENCODED.replace('%20', '+')}@${secure}/3?${FILES}`;
  const worker = await localWorker(url, '--device', 'wasm');
  const [job, report] = [simulation(3e4), scratch('report.html')];
  const text = await output(...job, '--cluster', url, '--report', report);
  expect(JSON.parse(text).price).toBe(JSON.parse(await output(...job)).price);
  const { stdout, stderr } = await worker.stop();
  expect(JSON.parse(stdout).tasks).toBeGreaterThan(0);
  expect([text, stdout, stderr, readFileSync(report, 'utf8')].join()).not.toContain('hush');
});

test.concurrent.each([
  ['no server', () => `redis://:hush@${closed}`, /ECONNREFUSED.*Start Valkey or Redis/],
  ['no worker', () => `redis://:hush-default@${plain}?wait=1`, /No worker is on.*kolmo worker/],
  ['a password without its colon', () => `redis://hush-default@${plain}?wait=1`, /No worker is on/],
  ['no password', () => `redis://${plain}`, /wants a password/],
  ['a wrong password', () => `redis://:${ENCODED}@${plain}`, /password is wrong/],
  ['a wrong user', () => `redis://nobody:hush-default@${plain}`, /password is wrong/],
  ['too few rights', () => `redis://reader:hush-reader@${plain}`, /needs the rights/],
  ['a missing database', () => `redis://:hush-default@${plain}/99`, /DB index/],
  ['an unknown authority', () => `rediss://:hush-default@${secure}`, /\?ca=FILE/],
  ['no certificate', () => `rediss://:hush-default@${secure}?ca=${CERTIFICATE}`, /cert=FILE/],
  ['no TLS', () => `redis://:hush-default@${secure}`, /needs rediss:/],
  ['a missing file', () => `rediss://:hush@${secure}?ca=${scratch('none')}`, /ca= file that cannot be read/],
  ['a file without TLS', () => `redis://:hush@${plain}?${FILES}`, /needs rediss:/],
  ['a password that is not encoded', () => `redis://:${PASSWORD}@${closed}`, /%2F/],
  ['a password that looks like a port', () => `redis://${closed}/hush@${closed}`, /%2F/],
  ['a password in the query', () => `redis://${closed}?password=hush`, /takes only/],
  ['no scheme', () => `hush@${closed}`, /must look like/],
  ['no host', () => 'redis://', /must look like/],
])('%s gives a message without the password', async (_, url, message) => {
  const error = await connectCluster(url()).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain('hush');
});

test.concurrent.each([
  ['a job without a server', () => [...simulation(3e4), '--cluster', `redis://:hush@${closed}`], 1],
  ['a worker with a wrong password', () => ['worker', '--json', '--redis', `redis://:hush@${plain}`], 1],
  ['a worker without a URL', () => ['worker', '--json'], 2],
  [
    'a mistyped flag',
    () => ['worker', '--json', '--redis', `redis://${closed}`, `--cluster=redis://:hush@${closed}`],
    2,
  ],
])('%s ends in one line', async (_, args, exit) => {
  const { code, stdout, stderr } = await kolmo(args()).ended;
  expect({ code, stderr }).toEqual({ code: exit, stderr: expect.stringMatching(/^kolmo: .*\n$/) });
  expect(JSON.parse(stdout).error.message).not.toContain('hush');
  expect(stderr).not.toContain('hush');
});
