// A stand-in for a GPU: PTX is translated to C, with a thread as a function that returns at each barrier.
// Warps run one at a time from barrier to barrier, in both orders, so that a missing barrier gives wrong numbers.
import { cachedLibrary, defaultCacheDirectory, openCache } from '../src/c/cache.js';
import { findCompiler } from '../src/c/compiler.js';
import { deviceOn } from '../src/cuda/device.js';

/** So little that long vectors go to global memory. */
const SHARED_BYTES = 64 * 1024;

const RUNTIME = `#pragma GCC optimize ("O0")
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef union { uint64_t u64; int64_t s64; double f64; uint32_t u32; int32_t s32; float f32; uint32_t half[2]; } Cell;
typedef struct { int resume, vote; uint32_t tid, ctaid, nctaid; char local[2048]; Cell r[]; } Thread;
enum { ENDED, AT_BLOCK, AT_WARP };
static char shared[${SHARED_BYTES}];
static int launch(int (*step)(Thread *, char *, uint64_t *), int registers, int blocks, int count, char *global, uint64_t *params) {
  const size_t size = sizeof(Thread) + 8 * registers;
  char *all = calloc(count, size);
  #define THREAD(k) ((Thread *)(all + (k) * size))
  for (int block = 0; block < blocks; block++) {
    memset(shared, 0xff, sizeof shared);
    for (int k = 0; k < count; k++) *THREAD(k) = (Thread){0, 0, k, block, blocks};
    for (int phase = 0, stop = AT_BLOCK; stop != ENDED; phase++) {
      for (int turn = 0; turn < count; turn += 32) {
        const int first = (phase + block) % 2 ? turn : count - 32 - turn;
        for (int any = 0, again = 1; again; again = stop == AT_WARP, any = 0) {
          for (int k = first; k < first + 32; k++) stop = step(THREAD(k), global, params), any |= THREAD(k)->vote;
          for (int k = first; k < first + 32; k++) {
            THREAD(k)->vote = any;
            if (THREAD(k)->resume != THREAD(first)->resume) return 0;
          }
        }
      }
      for (int k = 0; k < count; k++) if (THREAD(k)->resume != THREAD(0)->resume) return 0;
    }
  }
  free(all);
  return 1;
}
`;

// oxfmt-ignore
const operators = {
  add: '+', sub: '-', mul: '*', div: '/', rem: '%', and: '&', or: '|', xor: '^', shl: '<<', shr: '>>',
  lt: '<', le: '<=', gt: '>', ge: '>=', eq: '==', ne: '!=',
};
const functions = { neg: '-', not: '!', abs: 'fabs', sqrt: 'sqrt', rsqrt: '1 / sqrt', mov: '' };
const roundings = { rmi: 'floor', rni: 'rint' };

function translateEntry(name, parameters, body) {
  const registers = new Map();
  const cell = (register) =>
    `t->r[${registers.get(register) ?? registers.set(register, registers.size).size - 1}]`;
  let stops = 0;
  const stop = (kind) => `t->resume = ${++stops}; return ${kind}; case ${stops}:;`;

  function value(text, kind) {
    const field = kind === 'pred' ? 'u32' : kind.replace('b', 'u');
    if (/^%n?(tid|ctaid)\.x$/.test(text)) return `t->${text.slice(1, -2)}`;
    if (['vectors', 'partial', 'pool'].includes(text)) return '0';
    if (text.startsWith('0d')) return `(Cell){0x${text.slice(2)}U}.f64`;
    if (text.startsWith('{'))
      return `(Cell){.half = {${text.match(/\w+/g).map((half) => value(half, 'u32'))}}}.u64`;
    return /^[-\d]/.test(text) ? `(__typeof__((Cell){}.${field}))${text}` : `${cell(text)}.${field}`;
  }

  function instruction([op, ...modes], args) {
    const kind = modes.at(-1);
    const [to, a, b, c] = args.map(
      (arg) =>
        (other = kind) =>
          value(arg, other),
    );
    const memory = (text, element) => {
      const [space, [address, offset = 0]] = [modes[0], text.slice(1, -1).split('+')];
      const bytes = {
        param: () => `params + ${parameters.indexOf(address)}`,
        const: () => `(char *)${address}`,
        local: () => `t->local + ${value(address, 'u64')}`,
        shared: () => `shared + ${value(address, 'u32')}`,
        global: () => `global + ${value(address, 'u64')}`,
      }[space]();
      return `((Cell *)(${bytes} + ${offset} + ${(element * kind.slice(1)) / 8}))->${kind.replace('b', 'u')}`;
    };
    const eachOf = (vector, line) =>
      vector
        .match(/[^\s,{}]+/g)
        .map((name, k) => line(value(name, kind), k))
        .join('');
    if (op === 'ld') return eachOf(args[0], (register, k) => `${register} = ${memory(args[1], k)};`);
    if (op === 'st') return eachOf(args[1], (register, k) => `${memory(args[0], k)} = ${register};`);
    if (args[0]?.startsWith('{'))
      return args[0]
        .match(/\w+/g)
        .map((half, k) => `${value(half, 'u32')} = ${a()} >> ${32 * k};`)
        .join('');
    if (op in functions) return `${to()} = ${functions[op]}(${a()});`;
    if (modes[0] === 'wide') return `${to('u64')} = (uint64_t)${a()} * ${b()} + ${c?.('u64') ?? 0};`;
    if (op in operators) return `${to()} = ${a()} ${operators[op]} ${b()};`;
    return {
      ret: () => 't->resume = -1; return ENDED;',
      bra: () => `goto ${args[0]};`,
      bar: () => stop(modes[0] === 'warp' ? 'AT_WARP' : 'AT_BLOCK'),
      vote: () => `t->vote = ${a()}; ${stop('AT_WARP')} ${to()} = t->vote;`,
      red: () => `${memory(args[0], 0)} += ${a()};`,
      mad: () => `${to()} = ${a()} * ${b()} + ${c()};`,
      fma: () => `${to()} = fma(${a()}, ${b()}, ${c()});`,
      min: () => `${to()} = ${a()} < ${b()} ? ${a()} : ${b()};`,
      setp: () => `${to('pred')} = ${a()} ${operators[modes[0]]} ${b()};`,
      selp: () => `${to()} = ${c('pred')} ? ${a()} : ${b()};`,
      shf: () => `${to()} = ((uint64_t)${b()} << 32 | ${a()}) << (${c()} & 31) >> 32;`,
      cvt: () => `${to(modes.at(-2))} = ${roundings[modes[0]] ?? ''}(${a()});`,
    }[op]();
  }

  const lines = body
    .replaceAll(/\/\/.*|^\{$|\{$|^\}$/gm, '')
    .split(/;|(?<=:)/)
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('.'))
    .map((line) => {
      if (line.endsWith(':')) return `${line};`;
      const [, not, guard, op, rest] = /^(?:@(!?)(\S+) )?(\S+) ?(.*)$/s.exec(line);
      const text = instruction(op.split('.'), rest.match(/\{.*?\}|[^\s,]+/g) ?? []);
      return guard ? `if (${not}${value(guard, 'pred')}) { ${text} }` : text;
    });
  return `static int ${name}Step(Thread *t, char *global, uint64_t *params) { switch (t->resume) { case 0:;
${lines.join('\n')}
} }
int ${name}(int blocks, int count, char *global, uint64_t *params) {
  return launch(${name}Step, ${registers.size}, blocks, count, global, params);
}`;
}

function translate(ptx) {
  const [head, ...entries] = ptx.split('.visible .entry ');
  const functionsInC = entries.map((entry) => {
    const [, name, parameters, body] = /^(\w+)\((.*?)\)[^{]*\{(.*)\}\s*$/s.exec(entry);
    return translateEntry(name, parameters.match(/\w+(?=,|$)/g), body);
  });
  const constants = head.match(/numbers.*/g)?.map((table) => `static const uint64_t ${table}`) ?? [];
  return [RUNTIME, ...constants, ...functionsInC].join('\n');
}

const bytesOf = (values) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** The `cuda` device on a simulated card that has room for two blocks at a time. */
export function simulatedCuda() {
  const compiler = findCompiler(process.env.CC || 'cc', 'native');
  let memory, recording;
  const queue = (work) => (recording ? recording.push(work) : work());
  const calls = {
    cuModuleLoadData: (ptx) => cachedLibrary(openCache(defaultCacheDirectory()), compiler, translate(ptx)),
    cuModuleGetFunction: (library, name) => library.func(`int ${name}(int, int, uint8_t *, uint64_t *)`),
    cuOccupancyMaxActiveBlocksPerMultiprocessor: () => 1,
    cuMemcpyHtoD_v2: (address, values) => memory.set(bytesOf(values), Number(address)),
    cuMemcpyDtoH_v2: (values, address, bytes) =>
      bytesOf(values).set(memory.subarray(Number(address), Number(address) + bytes)),
    cuMemsetD32Async: (address, word, count) =>
      queue(() => new Uint32Array(memory.buffer, Number(address), count).fill(word)),
    cuStreamBeginCapture_v2: () => (recording = []),
    cuStreamEndCapture: (_stream, graph) => ([graph[0], recording] = [recording, undefined]),
    cuGraphInstantiateWithFlags: (graph) => graph,
    cuGraphLaunch: (graph) => graph.forEach(queue),
    cuLaunchKernel(entry, blocks, _y, _z, threads, ...rest) {
      const parameters = BigUint64Array.from(rest.at(-2), ([x]) => BigInt(x));
      queue(() => {
        if (!entry(blocks, threads, memory, parameters))
          throw new Error('Threads stopped at different barriers.');
      });
    },
  };
  const call = (name, ...args) => calls[name]?.(...args);
  const driver = { call, get: call, callAside: call };
  return deviceOn({
    description: 'a simulated card',
    multiprocessors: 2,
    totalBytes: 2 ** 30,
    sharedBytes: SHARED_BYTES,
    use: () => driver,
    allocate(bytes) {
      memory = new Uint8Array(bytes).fill(0xff);
      return { address: 0n, bytes };
    },
    release() {},
  });
}
