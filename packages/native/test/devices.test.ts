import { execFile, spawnSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { column, defineKernel, InputError, mul, parameter, run, runSync } from '@kolmo/kernel';
import { autoDevice, createCudaDevice, createNativeDevice, deviceByName } from '@kolmo/native';
import { afterAll, describe, expect, test } from 'vitest';

const hasCompiler = spawnSync(process.env.CC || 'cc', ['--version']).status === 0;
const root = mkdtempSync(join(tmpdir(), 'kolmo-'));
const folder = () => mkdtempSync(join(root, 'case-'));
afterAll(() => rmSync(root, { recursive: true }));

async function inNewProcess(code, env) {
  const imports = `import * as k from '@kolmo/kernel'; import * as n from '@kolmo/native';`;
  const options = { env: { ...process.env, ...env }, cwd: new URL('..', import.meta.url) };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', imports + code],
    options,
  );
  return stdout.trim();
}

describe('missing devices', { timeout: 60_000 }, () => {
  test('are refused with a way out', () => {
    expect(() => createNativeDevice({ compiler: join(root, 'no-compiler') })).toThrow(/no-compiler.*"wasm"/s);
    expect(() => createCudaDevice({ ordinal: 99 })).toThrow(InputError);
    expect(() => deviceByName('tpu')).toThrow('one of auto, js, wasm, native, cuda');
  });

  test('auto uses wasm without a compiler', async () => {
    const env = { CC: join(root, 'no-compiler') };
    expect(await inNewProcess('console.log(n.autoDevice(1e15).name)', env)).toBe('wasm');
  });
});

describe.skipIf(!hasCompiler)('the native device', { timeout: 60_000 }, () => {
  test('is chosen for large jobs only', () => {
    expect([autoDevice(1e6).name, autoDevice(1e12).name]).toEqual(['wasm', 'native']);
    expect([autoDevice(1e10, 500).name, autoDevice(1e10, 50_000).name]).toEqual(['native', 'wasm']);
  });

  test('keeps names out of the source, and paths away from a shell', () => {
    const cacheDirectory = join(folder(), 'a b; $(c)');
    const log = join(folder(), 'source.c');
    const compiler = join(folder(), 'logging cc');
    writeFileSync(compiler, `#!/bin/sh\ntee -a '${log}' | ${process.env.CC || 'cc'} "$@"\n`, { mode: 0o700 });
    const name = '*/ abort(); // marker';
    const kernel = defineKernel({ outputs: { [name]: mul(column(name), parameter(`${name}2`)) } });
    const call = { rows: 2, columns: { [name]: [2, 3] }, parameters: { [`${name}2`]: 5 } };
    const { outputs, runtime } = runSync(kernel, call, {
      device: createNativeDevice({ compiler, cacheDirectory }),
    });
    expect([...outputs[name], runtime.device]).toEqual([10, 15, 'native']);
    expect(readFileSync(log, 'utf8')).toContain('runBlock');
    expect(readFileSync(log, 'utf8')).not.toContain('marker');
  });

  test('takes any number of calls at once', async () => {
    // A device that claims to be slow sends even one row to a thread.
    const device = { ...createNativeDevice({ cacheDirectory: folder() }), speed: 1 };
    const kernel = defineKernel({ outputs: { y: mul(column('x'), 2) } });
    const inputs = Array.from({ length: 600 }, (_, i) => i);
    const results = await Promise.all(
      inputs.map((i) => run(kernel, { rows: 1, columns: { x: [i] } }, { device })),
    );
    expect(results.map(({ outputs }) => outputs.y[0] / 2)).toEqual(inputs);
  });

  test('builds once for many calls, off the calling thread, and survives one being cancelled', async () => {
    const [compiler, gate, log] = ['cc', 'gate', 'log'].map((name) => join(folder(), name));
    const wait = `echo >> '${log}'; for i in $(seq 600); do [ -e '${gate}' ] || break; sleep 0.05; done`;
    writeFileSync(compiler, `#!/bin/sh\n${wait}\nexec ${process.env.CC || 'cc'} "$@"\n`, { mode: 0o700 });
    const device = createNativeDevice({ compiler, cacheDirectory: folder() });
    for (const file of [gate, log]) writeFileSync(file, '');

    const kernel = defineKernel({ outputs: { y: mul(column('x'), 3) } });
    const triple = (x, signal) => run(kernel, { rows: 1, columns: { x: [x] } }, { device, signal });
    const controller = new AbortController();
    const [cancelled, ...others] = [triple(1, controller.signal), triple(2), triple(3)];
    await expect.poll(() => readFileSync(log, 'utf8'), { timeout: 30_000 }).toBe('\n');
    controller.abort(new Error('enough'));
    await expect(cancelled).rejects.toThrow('enough');
    rmSync(gate);
    expect((await Promise.all(others)).map(({ outputs }) => outputs.y[0])).toEqual([6, 9]);
    expect(readFileSync(log, 'utf8')).toBe('\n\n');
  });

  test('passes on what a failing compiler says', async () => {
    const [compiler, broken] = ['cc', 'broken'].map((name) => join(folder(), name));
    const script = `#!/bin/sh\n[ -e '${broken}' ] && echo disk full >&2 && exit 1\nexec ${process.env.CC || 'cc'} "$@"\n`;
    writeFileSync(compiler, script, { mode: 0o700 });
    const options = { device: createNativeDevice({ compiler, cacheDirectory: folder() }) };
    const [kernel, call] = [
      defineKernel({ outputs: { y: parameter('x') } }),
      { rows: 1, parameters: { x: 4 } },
    ];
    writeFileSync(broken, '');
    expect(() => runSync(kernel, call, options)).toThrow('failed on a kernel: disk full');
    await expect(run(kernel, call, options)).rejects.toThrow('failed on a kernel: disk full');
    rmSync(broken);
    expect((await run(kernel, call, options)).outputs.y[0]).toBe(4);
  });

  test('is passed over when the compiler cannot link', async () => {
    const compiler = join(folder(), 'cc');
    const script = `#!/bin/sh\ncase "$*" in *-lm) exit 1;; esac\nexec ${process.env.CC || 'cc'} "$@"\n`;
    writeFileSync(compiler, script, { mode: 0o700 });
    const env = { CC: compiler, KOLMO_CACHE: folder() };
    expect(await inNewProcess('console.log(n.autoDevice(1e15).name)', env)).toBe('wasm');
  });

  test('builds again what a crash left empty', async () => {
    const env = { KOLMO_CACHE: folder() };
    const code = `const kernel = k.defineKernel({ sums: { total: k.row() } });
      console.log(k.runSync(kernel, { rows: 5 }, { device: n.nativeDevice() }).sums.total[0]);`;
    await inNewProcess(code, env);
    const libraries = join(env.KOLMO_CACHE, 'native');
    for (const name of readdirSync(libraries)) writeFileSync(join(libraries, name), '');
    expect(await inNewProcess(code, env)).toBe('10');
  });

  test('refuses a cache that others can write to', () => {
    const [open, openParent] = [folder(), folder()];
    mkdirSync(join(open, 'native'));
    chmodSync(join(open, 'native'), 0o777);
    chmodSync(openParent, 0o777);
    expect(() => createNativeDevice({ cacheDirectory: open })).toThrow('mode 700');
    expect(() => createNativeDevice({ cacheDirectory: openParent })).toThrow('other users');
  });

  test('shares one private cache among processes that start together', async () => {
    const cache = folder();
    const code = `const kernel = k.defineKernel({ sums: { total: k.row() } });
      console.log((await k.run(kernel, { rows: 1e8 }, { device: n.nativeDevice() })).sums.total[0]);`;
    const totals = await Promise.all([1, 2, 3].map(() => inNewProcess(code, { KOLMO_CACHE: cache })));
    expect(totals.map(Number)).toEqual(Array(3).fill((1e8 * (1e8 - 1)) / 2));
    expect(readdirSync(join(cache, 'native'))).toHaveLength(2); // The kernel, and the trial build.
    expect(statSync(join(cache, 'native')).mode & 0o777).toBe(0o700);
  });
});
