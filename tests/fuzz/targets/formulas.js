// Parses, differentiates, compiles and runs formulas. Two devices must agree.
import { ok } from 'node:assert';
import { defineKernel, formula, gradient, parameter, run, sum, toReal } from '@kolmo/kernel';

const LEAVES = 'x y v v 0 1 2 0.5 -1 3 pi 1e308 1e-320 1e999 2147483648 1e15 true'.split(' ');
const UNARY =
  'exp log sqrt abs floor round sign sin cos tanh atan normalCdf normalQuantile sum mean prod sort cumsum max min - !'.split(
    ' ',
  );
const BINARY = 'max min pow dot concat matVec vecMat'.split(' ');
const OPERATORS = '+ - * / ^ < >= == != && ||'.split(' ');
const DEBRIS = [
  ...'()[],.?:"\'\\`%=e;{$\n\0é',
  '\ud83d',
  '...',
  '?.',
  '=>',
  'this',
  'null',
  '__proto__',
  '//',
];

function anyFormula(chance, depth) {
  if (depth === 0 || chance.oneIn(6)) return chance.pick(LEAVES);
  const part = () => anyFormula(chance, depth - 1);
  return chance.pick([
    () => `${chance.pick(UNARY)}(${part()})`,
    () => `${chance.pick(UNARY)}(${part()})`,
    () => `${chance.pick(BINARY)}(${part()}, ${part()})`,
    () => `(${part()} ${chance.pick(OPERATORS)} ${part()})`,
    () => `(${part()} ${chance.pick(OPERATORS)} ${part()})`,
    () => `(${part()} ? ${part()} : ${part()})`,
    () => `[${part()}, ${part()}, ${part()}]`,
    () => `(${part()})[${part()}]`,
  ])();
}

/** What stands before and after `x`, many times over. */
// oxfmt-ignore
const REPEATS = [
  ['(', ')'], ['-', ''], ['!', ''], ['exp(', ')'], ['[', ']'], ['', '+y'], ['', '*x'], ['', '/x'], ['', '^x'], ['', '&&y'],
  ['x?y:', ''], ['x?', ':y'], ['v[', ']'], ['', '[0]'], ['', '(1)'], ['', '.x'], ['max(y,', ')'], ['concat(v,', ')'],
  ['sort(v+', ')'], ['cumsum(v*', ')'], ['', '+v'], ['', '0'], [' ', ''],
];

function textOf(chance) {
  if (chance.oneIn(25)) {
    const [[before, after], times] = [chance.pick(REPEATS), chance.pick([30, 199, 201, 3000, 6500, 100_000])];
    return `${before.repeat(times)}x${after.repeat(times)}`;
  }
  const text = anyFormula(chance, 1 + chance.below(4));
  if (!chance.oneIn(3)) return text;
  const at = chance.below(text.length + 1);
  return text.slice(0, at) + chance.pick(DEBRIS) + text.slice(at + chance.below(3));
}

const agree = (a, b) => a === b || (Number.isNaN(a) && Number.isNaN(b)) || Math.abs(a / b - 1) < 1e-9;

export function caseOf(chance) {
  const text = textOf(chance);
  const number = () => chance.pick([0.7, 0.7, 2, -1.3, 0, 1e200]);
  const call = { rows: 1, threads: 1, parameters: { x: number(), y: number(), v: [number(), 1.5, -2] } };
  const isCompiled = chance.oneIn(4);
  return {
    input: `${JSON.stringify(call.parameters)}, ${text.length} characters: ${text}`,
    async run() {
      const scope = { x: parameter('x'), y: parameter('y'), v: parameter('v', 3) };
      const value = toReal(formula(text, scope));
      const kernel = defineKernel({ outputs: { value, ...gradient(sum(value), scope).gradient } });
      const { outputs } = await run(kernel, { ...call, device: 'js' });
      if (!isCompiled) return;
      const { outputs: compiled } = await run(kernel, { ...call, device: 'wasm' });
      for (const [name, values] of Object.entries(outputs))
        ok(
          values.every((each, k) => agree(each, compiled[name][k])),
          `${name} is ${values} on js and ${compiled[name]} on wasm`,
        );
    },
  };
}
