import * as kolmo from '@kolmo/kernel';
import fc from 'fast-check';
import jsep from 'jsep';
import { describe, expect, test } from 'vitest';
import { evaluate } from './evaluate.js';

const { add, column, formula, formulaNames, InputError, math, parameter } = kolmo;

const scope = { x: column('x'), S: column('S', 3), strike: 100, weights: [1, 2, 3], σ: 0.25 };
const inputs = { x: 3, S: [110, 90, 130] };
const valueOf = (text, options?) => evaluate([formula(text, scope, options)], inputs)[0];

function faultOf(text, options?) {
  try {
    formula(text, scope, { field: 'product.payoff', ...options });
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error;
  }
  throw new Error(`${text} was accepted`);
}

describe('meaning', () => {
  test.each([
    ['1 + 2 * x - 4 / 8', 6.5],
    ['x - 1 - 1', 1],
    ['-x^2', -9],
    ['-x ** 2', -9],
    ['(-x)^2', 9],
    ['2^x^2', 512],
    ['2 * x^2 + 1', 19],
    ['2^-x * 4', 0.5],
    ['-2^-2', -0.25],
    ['S[1]^2', 8100],
    ['1.5e2 + .5', 150.5],
    ['x > 2 && !(x >= 4) || x == 0', 1],
    ['x != 3 ? 1 : x <= 3 ? 2 : 3', 2],
    ['(x > 2) * 5', 5],
    ['max(max(S) - strike, 0)', 30],
    ['min(S)', 90],
    ['max(S, strike, 120)', [120, 120, 130]],
    ['max(x)', 3],
    ['S > strike ? S : 0', [110, 0, 130]],
    ['sum(S > strike)', 2],
    ['mean(S) + prod(weights)', 116],
    ['dot(S, weights)', 680],
    ['sort(S)[1]', 110],
    ['cumsum(S)', [110, 200, 330]],
    ['[x, S, 1]', [3, 110, 90, 130, 1]],
    ['S[[2, 0]]', [130, 110]],
    ['S[x - 1]', 130],
    ['x[0]', 3],
    ['matVec([1, 0, 0, 0, 1, 1], S)', [110, 220]],
    ['vecMat([1, 2], [1, 2, 3, 4, 5, 6])', [9, 12, 15]],
    ['sign([-x, 0, x])', [-1, 0, 1]],
    ['cos(pi) + log(exp(0)) + pow(4, 0.5) + atan2(0, 1)', 1],
    ['4 × σ − 1\n\u00a0+ x', 3],
  ])('%s', (text, expected) => expect(valueOf(text)).toEqual(expected));

  test.each(['S[x]', 'S[-x]', 'S[x / 2]', 'S[x * 1e12]', 'S[log(-x)]', 'x[x]'])('%s is NaN', (text) => {
    expect(valueOf(text)).toBeNaN();
  });

  test('an integer index is checked too', () => {
    const picked = formula('S[i - 1]', { ...scope, i: kolmo.iota(5) });
    expect(evaluate([picked], inputs)).toEqual([[NaN, 110, 90, 130, NaN]]);
  });

  test('random arithmetic agrees with JavaScript', () => {
    const { term } = fc.letrec((tie) => ({
      term: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom('x', '2', '0.7', '11'),
        fc
          .tuple(tie('term'), fc.constantFrom(' + ', ' - ', ' * ', ' * -1 * '), tie('term'))
          .map((p) => p.join('')),
        tie('term').map((inner) => `(${inner}) / 3`),
      ),
    }));
    const agrees = (text) => valueOf(text) === new Function('x', `return ${text}`)(3);
    fc.assert(fc.property(term, agrees), { seed: 1 });
  });

  test('a template takes formulas, numbers and lists', () => {
    const drift = math`${parameter('kappa')} * (${0.04} - max(${-1}, 0)) + ${-2}^2 + sum(${[1, 2]})`;
    expect(evaluate([drift], { kappa: 25 })).toEqual([8]);
  });

  test("jsep's shared tables stay as they were", () => {
    valueOf('x^2');
    expect(jsep('a ^ b + c').operator).toBe('^');
  });
});

describe('functions of the caller', () => {
  const functions = {
    twoDates: (arg) => add(arg.evaluate({ x: 1 }), arg.evaluate()),
    fussy: () => {
      throw new InputError('fussy needs a path.');
    },
  };

  test('evaluate their arguments in any scope', () => {
    expect(valueOf('twoDates(x^2 + strike) + x', { functions })).toBe(213);
  });

  test('see the text and names of each argument', () => {
    const seen = [];
    valueOf('f( (x + 1) * 2 , exp(y) )', { functions: { f: (...args) => seen.push(...args) } });
    expect(seen).toMatchObject([
      { text: '(x + 1) * 2', variables: ['x'], functions: [] },
      { text: 'exp(y)', variables: ['y'], functions: ['exp'] },
    ]);
  });

  test('have their errors placed', () => {
    expect(faultOf('1 + fussy(x)', { functions }).place.column).toBe(5);
    expect(faultOf('1 + twoDates(y)', { functions }).place.column).toBe(14);
  });

  test('can be found before any scope exists', () => {
    const names = formulaNames('max(average(S) - K, 0) * (S[i] > K ? a : -b)');
    expect(names).toEqual({ variables: ['S', 'K', 'i', 'a', 'b'], functions: ['max', 'average'] });
  });
});

describe('errors', () => {
  test('show field, line, column, caret and the likely fix', () => {
    const { message, place } = faultOf('max(\n  x - strke, 0)');
    expect(place).toEqual({ field: 'product.payoff', line: 2, column: 7 });
    expect(message.split('\n')).toEqual([
      'product.payoff, line 2, column 7: Unknown name "strke". Did you mean "strike"?',
      '    x - strke, 0)',
      '        ^',
    ]);
  });

  test.each([
    ['', 1, 'empty'],
    ['x +', 4, 'Expected a value'],
    ['x * * 2', 5, 'Expected a value'],
    ['2x', 2, '2 * x'],
    ['x 2', 3, 'Expected an operator'],
    ['2(x + 1)', 2, 'Expected an operator'],
    ['max(x 2)', 7, 'Expected an operator'],
    ['x; 2', 2, 'Expected an operator'],
    ['0,5 * x', 2, 'decimals with a point'],
    ['max(x - 1,000)', 10, 'inside a number'],
    ['max(x - 4,500, 0)', 10, 'inside a number'],
    ['max(99,5 - x, 0)', 7, 'inside a number'],
    ['min(max(x - 100,0), 1,500)', 22, 'inside a number'],
    ['1 + (x', 5, 'never closed'],
    ['max(x, 0', 9, 'Expected ")"'],
    ['x)', 2, 'Unexpected ")"'],
    ['x = 1', 3, '=='],
    ['x > 1 AND x < 2', 7, '&&'],
    ['IF(x > 1, 1, 0)', 1, 'condition ? a : b'],
    ['x % 2', 3, 'Unknown operator'],
    ['1 < x < 2', 7, 'do not chain'],
    ['1 + s', 5, 'Did you mean "S"?'],
    ['1 + ln(x)', 5, 'Did you mean "log"?'],
    ['MAX(x, 0)', 1, 'Did you mean "max"?'],
    ['x(1 + x)', 1, 'x * (…)'],
    ['(x + 1)(x - 1)', 1, 'Write *'],
    ['exp', 1, 'is a function'],
    ['Math.exp(x)', 1, 'name alone'],
    ['exp(x, 2)', 1, 'takes 1 argument, got 2'],
    ['max()', 1, '1 or more'],
    ['S[3]', 3, 'from 0 to 2'],
    ['S[0.5]', 3, 'whole number'],
    ['S + [1, 2] * 2', 3, 'lengths 3 and 2'],
    ['[1, , 2]', 1, 'lacks an element'],
    ['x ? 1 : 2', 1, 'condition'],
    ['"x"', 1, 'Expected a number'],
    ['S.length', 1, 'cannot contain'],
    ['constructor', 1, 'Unknown name'],
    ['__proto__', 1, 'Unknown name'],
    ['this', 1, 'Unknown name'],
    ['toString(x)', 1, 'Unknown function'],
  ])('%j', (text, at, words) => {
    const { message, place } = faultOf(text);
    expect(message).toContain(words);
    expect(place.column).toBe(at);
  });

  test('any jumble gives a formula or a placed InputError', () => {
    const piece = fc.constantFrom(
      ...'x S 1 .5 max sort ( ) [ ] , . ? : + - * ^ < && ! " \\ null'.split(' '),
      ' ',
    );
    const isHandled = (pieces) => {
      try {
        return kolmo.isExpr(formula(pieces.join(''), scope));
      } catch (error) {
        return error instanceof InputError && error.place.column >= 1;
      }
    };
    fc.assert(fc.property(fc.array(piece), isHandled), { seed: 1, numRuns: 3000 });
  });
});

describe('limits', () => {
  test.each(['(', 'x+'])('100,000 of %j are too long', (piece) => {
    const { message } = faultOf(`${piece.repeat(100_000)}x`);
    expect(message).toContain('limit is 20000');
    expect(message.length).toBeLessThan(400);
  });

  test.each(['(', '[', '-', 'x^', 'exp(', 'S[', 'x?x:'])('4,000 of %j are too deep', (piece) => {
    expect(faultOf(`${piece.repeat(4000)}x`).message).toContain('200 levels');
  });

  test('formulas at the limits work', () => {
    expect(valueOf(`${'x+'.repeat(9999)}x`)).toBe(30_000);
    expect(valueOf(`${'abs('.repeat(200)}x${')'.repeat(200)}`)).toBe(3);
  });
});
