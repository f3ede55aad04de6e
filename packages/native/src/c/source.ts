// Prints a tiled program as C. Nothing that a user wrote reaches it: only numbered variables and numbers.
import { isLiteral, isScalar, partsOf, sizeOf } from '@kolmo/kernel/target';
import type {
  Access,
  Buffer,
  For,
  Load,
  Statement,
  Store,
  TiledProgram,
  Variable,
} from '@kolmo/kernel/target';
import { prelude } from './prelude.js';
import { CProducts } from './products.js';
import { blocks, dispatcher } from './threads.js';
import { cValues, vectorTypes } from './values.js';

const laneTypes = { real: 'real', int: 'int32_t', bool: 'mask' };

const zero = { value: 0, type: 'int', varying: false } as const;

const lanes = (body: string): string => `lane = 0;
do {
char *const group4 = scratch + 4 * lane, *const group8 = scratch + 8 * lane;
${body}
} while ((lane += GROUP) < active);`;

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
  const { name, scalar, vector, operation, constants } = cValues(precision);
  const parts = (x: Pick<Variable, 'type' | 'varying'>): readonly number[] => partsOf(x, precision);

  /** Where a part of a scratch element lies, if its position is shared. Constants are added up here, not by the compiler. */
  function scratchAddress({ buffer, position, offset = 0 }: Access, part: number): string {
    const size = sizeOf(buffer.type, precision);
    const stride = buffer.varying ? size * tile : size;
    const elements = offset + (isLiteral(position) ? position.value : 0);
    const start = program.offsets[buffer.id] + elements * stride + part * vectorBytes;
    const base = buffer.varying ? `group${size}` : 'scratch';
    return `${base} + ${isLiteral(position) ? '' : `${name(position)} * ${stride}L + `}${start}`;
  }

  /** An element as an lvalue. `row` counts within the group. */
  function element(access: Access, row: string): string {
    const { buffer, position, offset = 0 } = access;
    const { space, id, length } = buffer;
    if (space === 'scratch' && !buffer.varying && !position.varying)
      return `*(${laneTypes[buffer.type]} *)(${scratchAddress(access, 0)})`;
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
    return `${to} = *(${vectorTypes[target.type]} *)(${scratchAddress(statement, part)});`;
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
    if (!position.varying)
      return `*(${vectorTypes[buffer.type]} *)(${scratchAddress(statement, part)}) = ${from};`;
    return `EACH(${buffer.type === 'int' ? 'GROUP' : 'WIDTH'}) ${element(statement, `${first} + i`)} = (${from})[i];`;
  }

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
        return parts(statement.buffer)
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
${constants()}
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
