// C for operations on a group of rows. Every token costs the compiler time, so constants get short names.
import { isLiteral, isScalar, partsOf } from '@kolmo/kernel/target';
import type { Assignment, Literal, Operand, Precision, Variable } from '@kolmo/kernel/target';
import { hexBits } from '../encoding.js';

// oxfmt-ignore
const operators: Record<string, string | undefined> = {
  add: '+', sub: '-', mul: '*', div: '/', lt: '<', le: '<=', eq: '==', and: '&', or: '|',
  bitAnd: '&', bitOr: '|', bitXor: '^', bitAdd: '+', shiftLeft: '<<', shiftRight: '>>',
};
export const vectorTypes = { real: 'Real', int: 'Int', bool: 'Mask' };
const splats = { real: '(Real)(Bits)ALL_WIDTH', int: '(Int)ALL_GROUP', bool: '(Mask)ALL_WIDTH' };

export interface CValues {
  readonly name: (x: Variable, part?: number) => string;
  readonly scalar: (x: Operand) => string;
  readonly vector: (x: Operand, part: number) => string;
  /** One part of the value of an assignment. */
  readonly operation: (statement: Assignment, part: number) => string;
  /** Defines the constants that have been printed so far. */
  readonly constants: () => string;
}

export function cValues(precision: Precision): CValues {
  const constants = new Map<string, string>();
  const name = (x: Variable, part = 0): string =>
    `${part > 0 && partsOf(x, precision).length > 1 ? 'w' : 'v'}${x.id}`;
  const scalar = (x: Operand): string => (isLiteral(x) ? `(${x.value | 0})` : name(x));

  function constant({ type, value }: Literal): string {
    const lane = type === 'real' ? hexBits(value, precision) : type === 'bool' ? -value : value;
    const definition = `${splats[type]}(${lane})`;
    if (!constants.has(definition)) constants.set(definition, `k${constants.size}`);
    return constants.get(definition)!;
  }

  function vector(x: Operand, part: number): string {
    if (isLiteral(x)) return constant(x);
    return isScalar(x) ? `${splats.int}(${name(x)})` : name(x, part);
  }

  /** All of a group's reals or conditions as one vector of integers. */
  const toIntegers = (x: Operand): string =>
    `JOIN(CONVERT(${vector(x, 0)}, PartInt), CONVERT(${vector(x, 1)}, PartInt))`;

  function integerOperation({ op, args, target }: Assignment): string {
    const [a, b, c] = args.map((arg) =>
      target.varying || arg.type !== 'int' ? vector(arg, 0) : scalar(arg),
    );
    const [signed, unsigned] = target.varying ? ['(Int)', '(Unsigned)'] : ['(int32_t)', '(uint32_t)'];
    const choose = (condition: string, x: string, y: string): string =>
      target.varying ? `SELECT(Int, (Int)(${condition}), ${x}, ${y})` : `${condition} ? ${x} : ${y}`;
    switch (op) {
      case 'row':
        return 'LANES + (int32_t)(batch->firstRow + tileStart + lane)';
      case 'move':
        return a;
      case 'neg':
        return `-${a}`;
      case 'toInt':
        return target.varying ? toIntegers(args[0]) : `CONVERT(${a}, PartInt)[0]`;
      case 'min':
      case 'max':
        return choose(`${a} ${op === 'min' ? '<' : '>'} ${b}`, a, b);
      case 'clamp':
        return choose(`${unsigned}${a} < ${unsigned}${b}`, a, b);
      case 'select':
        return choose(target.varying ? toIntegers(args[0]) : `${a}[0]`, b, c);
      case 'shiftLeft':
      case 'shiftRight':
        return `${signed}(${unsigned}${a} ${operators[op]} ${scalar(args[1])})`;
      case 'rotateLeft':
        return `${signed}(${unsigned}${a} << ${scalar(args[1])} | ${unsigned}${a} >> (-${scalar(args[1])} & 31))`;
      default:
        return `${a} ${operators[op]} ${b}`;
    }
  }

  function operation(statement: Assignment, part: number): string {
    const { op, args, target } = statement;
    if (target.type === 'int') return integerOperation(statement);
    const [a, b, c] = args.map((arg) => vector(arg, part));
    switch (op) {
      case 'move':
        return a;
      case 'neg':
        return `-${a}`;
      case 'not':
        return `~${a}`;
      case 'abs':
        return `(Real)((Bits)${a} & ~(Bits){0} >> 1)`;
      case 'sqrt':
      case 'floor':
      case 'round':
      case 'min':
      case 'max':
        return `${op}Real(${[a, b].filter(Boolean).join(', ')})`;
      case 'select':
        return `SELECT(${vectorTypes[target.type]}, ${a}, ${b}, ${c})`;
      case 'toReal':
        return `CONVERT(PART${part}(${a}), Real)`;
      case 'active':
        return `CONVERT(PART${part}(LANES + (int)lane < active), Mask)`;
      case 'lt':
      case 'le':
      case 'eq': {
        const test = `${a} ${operators[op]} ${b}`;
        return args[0].type === 'int' ? `CONVERT(PART${part}(${test}), Mask)` : `(Mask)(${test})`;
      }
      case 'shiftLeft':
      case 'shiftRight':
        return `(Real)((Bits)${a} ${operators[op]} ${scalar(args[1])})`;
      default:
        return op.startsWith('bit')
          ? `(Real)((Bits)${a} ${operators[op]} (Bits)${b})`
          : `${a} ${operators[op]} ${b}`;
    }
  }

  const define = ([value, label]: [string, string]): string => `const __auto_type ${label} = ${value};`;
  return { name, scalar, vector, operation, constants: () => [...constants].map(define).join('\n') };
}
