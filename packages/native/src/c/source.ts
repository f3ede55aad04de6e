// Prints a tiled program as C. Nothing that a user wrote reaches it: only numbered variables and numbers.
import { isLiteral, isScalar, sizeOf } from '@kolmo/kernel/target';
import type {
  Access,
  Assignment,
  Buffer,
  For,
  Load,
  Operand,
  Statement,
  Store,
  TiledProgram,
  Variable,
} from '@kolmo/kernel/target';
import { hexBits } from '../encoding.js';
import { prelude } from './prelude.js';
import { CProducts } from './products.js';
import { blocks, dispatcher } from './threads.js';

const operators: Record<string, string | undefined> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  and: '&',
  or: '|',
  bitAnd: '&',
  bitOr: '|',
  bitXor: '^',
  bitAdd: '+',
  shiftLeft: '<<',
  shiftRight: '>>',
  lt: '<',
  le: '<=',
  eq: '==',
};
const vectorTypes = { real: 'Real', int: 'Int', bool: 'Mask' };
const laneTypes = { real: 'real', int: 'int32_t', bool: 'mask' };

const zero = { value: 0, type: 'int', varying: false } as const;

/** The copies of parameters that make up a loop, if it does nothing else. They need not go one number at a time. */
function parameterCopies({ body, index }: For): [from: Access, to: Access][] | undefined {
  const copies: [Access, Access][] = [];
  for (let k = 0; k < body.length; k += 2) {
    const [read, write] = [body[k], body[k + 1]];
    if (read.kind !== 'load' || write?.kind !== 'store' || write.value !== read.target) return undefined;
    if (read.buffer.space !== 'parameter' || read.target.type !== 'real' || write.buffer.varying)
      return undefined;
    if (read.position !== index || write.position !== index) return undefined;
    copies.push([read, write]);
  }
  return copies;
}

export function printC(program: TiledProgram, vectorBytes: number): string {
  const { precision, tile, sumLanes } = program;
  const products = new CProducts(vectorBytes / sizeOf('real', precision), tile, vectorBytes);
  const startOf = ({ id, type }: Buffer): string =>
    `((${laneTypes[type]} *)(scratch + ${program.offsets[id]}))`;
  const parts = ({ type, varying }: Operand): number[] =>
    varying && sizeOf(type, precision) === 8 ? [0, 1] : [0];
  const name = (x: Variable, part = 0): string => `v${x.id}_${Math.min(part, parts(x).length - 1)}`;
  const scalar = (x: Operand): string => (isLiteral(x) ? `(int32_t)${x.value}` : name(x));

  function vector(x: Operand, part: number): string {
    if (isScalar(x)) return `((Int){0} + ${scalar(x)})`;
    if (!isLiteral(x)) return name(x, part);
    return x.type === 'bool'
      ? `((Mask){0} - ${x.value})`
      : `(Real)((Bits){0} + ${hexBits(x.value, precision)})`;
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

  /** An element as an lvalue. `row` counts within the group. */
  function element({ buffer, position, offset = 0 }: Access, row: string): string {
    const { space, id, length } = buffer;
    const at = `((int64_t)${position.varying ? `${name(position)}[${row}]` : scalar(position)} + ${offset})`;
    if (space === 'parameter') return `parameters[${at}]`;
    if (space === 'column' || space === 'output')
      return `${space}${id}[(tileStart + lane + ${row}) * ${length} + ${at}]`;
    const [base, varying] = space === 'sum' ? ['totals', sumLanes > 1] : [startOf(buffer), buffer.varying];
    return varying ? `${base}[${at} * TILE + lane + ${row}]` : `${base}[${at}]`;
  }

  function load(statement: Load, part: number): string {
    const { target, buffer, position } = statement;
    const [to, first] = [name(target, part), `${part} * WIDTH`];
    const source = element(statement, first);
    if (isScalar(target)) return `${to} = ${source};`;
    if (!target.varying)
      return `${to} = ${target.type === 'real' ? `SPLAT(${source})` : `(Mask){0} + ${source}`};`;
    if (position.varying) {
      // Built whole: a vector filled lane by lane goes through memory, and stalls on every lane.
      const count = vectorBytes / sizeOf(target.type, precision);
      const rows = Array.from({ length: count }, (_, k) => {
        const row = part * count + k;
        const padding = buffer.space === 'column' ? `lane + ${row} >= active ? 0 : ` : '';
        return padding + element(statement, `${row}`);
      });
      return `${to} = (${vectorTypes[target.type]}){${rows.join(', ')}};`;
    }
    if (buffer.space === 'column')
      return `${to} = readRows(&${source}, ${buffer.length}, active - lane - ${first});`;
    return `${to} = *(${vectorTypes[target.type]} *)&${source};`;
  }

  function store(statement: Store, part: number): string {
    const { buffer, position, value } = statement;
    const [from, first] = [vector(value, part), `${part} * WIDTH`];
    const to = element(statement, first);
    if (!buffer.varying) return `${to} = (${from})[0];`;
    if (buffer.space === 'sum') {
      if (position.varying) return `EACH(WIDTH) ${element(statement, `${first} + i`)} += (${from})[i];`;
      return sumLanes > 1 ? `addRows(&${to}, WIDTH, ${from});` : `${to} += totalOf(${from});`;
    }
    if (buffer.space === 'output')
      return `writeRows(&${to}, ${buffer.length}, active - lane - ${first}, ${from});`;
    if (!position.varying) return `*(${vectorTypes[buffer.type]} *)&${to} = ${from};`;
    return `EACH(${buffer.type === 'int' ? 'GROUP' : 'WIDTH'}) ${element(statement, `${first} + i`)} = (${from})[i];`;
  }

  const lanes = (body: string): string => `lane = 0;\ndo {\n${body}\n} while ((lane += GROUP) < active);`;

  function print(statement: Statement): string {
    switch (statement.kind) {
      case 'set':
        return parts(statement.target)
          .map((part) => `${name(statement.target, part)} = ${operation(statement, part)};`)
          .join(' ');
      case 'load':
        return parts(statement.target)
          .map((part) => load(statement, part))
          .join(' ');
      case 'store':
        return parts({ ...statement.buffer, mutable: true })
          .map((part) => store(statement, part))
          .join(' ');
      case 'product': {
        const { matrix, vector: given, result } = statement;
        return products.product(statement, `&${element(matrix, '0')}`, startOf(given), startOf(result));
      }
      case 'outerSum': {
        const { left, right, transposed, position } = statement;
        const sums = `totals + ${scalar(position)}`;
        return products.outerSum(statement, startOf(left), startOf(right), startOf(transposed), sums);
      }
      case 'lanes':
        return lanes(block(statement.body));
      case 'for': {
        const first = (access: Access): string => `&${element({ ...access, position: zero }, '0')}`;
        const copies = parameterCopies(statement)?.map(
          ([from, to]) => `copyParameters(${first(to)}, ${first(from)}, ${scalar(statement.count)});`,
        );
        if (copies) return copies.join('\n');
        const index = name(statement.index);
        return `for (${index} = 0; ${index} < ${scalar(statement.count)}; ${index}++) {\n${block(statement.body)}\n}`;
      }
      case 'exitUnless': {
        const { condition, from } = statement;
        if (!from) return `if (!${vector(condition, 0)}[0]) break;`;
        const read = print({ kind: 'load', target: condition as Variable, buffer: from, position: zero });
        const merge = lanes(`${read} any |= ${vector(condition, 0)} | ${vector(condition, 1)};`);
        return `{ Mask any = {0}; mask found = 0; ${merge} EACH(WIDTH) found |= any[i]; if (!found) break; }`;
      }
    }
  }

  const block = (statements: readonly Statement[]): string => statements.map(print).join('\n');
  const declarations = program.variables.map(
    (x) =>
      `${isScalar(x) ? 'int32_t' : vectorTypes[x.type]} ${parts(x)
        .map((part) => name(x, part))
        .join(', ')};`,
  );
  const [setup, body] = [block(program.setup), block(program.body)];
  return `${prelude(precision, vectorBytes)}
enum { TILE = ${tile}, SUMS = ${program.sums}, SUM_LANES = ${sumLanes}, SCRATCH_BYTES = ${program.bytes} };
${products.functions}
${blocks}
static void runBlocks(Batch *batch, char *scratch, double *totals) {
const double *parameters = batch->parameters;
${program.columns.map((_, k) => `const double *column${k} = batch->columns[${k}];`).join('\n')}
${program.outputs.map((_, k) => `double *output${k} = batch->outputs[${k}];`).join('\n')}
${declarations.join('\n')}
${setup}
for (int64_t start, end; beginBlock(batch, &start, &end); endBlock(batch, start, totals))
for (int64_t tileStart = start, lane; tileStart < end; tileStart += TILE) {
const int active = end - tileStart < TILE ? end - tileStart : TILE;
${body}
}
}
${dispatcher}`;
}
