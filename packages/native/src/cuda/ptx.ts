// Prints a program as PTX, with a row's scalars in registers.
import { isLiteral } from '@kolmo/kernel/target';
import type { Access, Assignment, For, Operand, Program } from '@kolmo/kernel/target';
import type { Statement, Store, ValueType } from '@kolmo/kernel/target';
import { hexBits } from '../encoding.js';
import { addOuterProduct, keepFactors } from './outer.js';
import { teamProduct } from './product.js';
import { squareRoot } from './routines.js';
import { addInTurn, scheduleOf, type Schedule } from './schedules.js';
import { bytesOf, pitchOf, pointer, TEAM_WORKERS, widen } from './team.js';

/** Half of the 64 kB of constant memory. */
const MOST_CONSTANTS = 4096;

export interface Ptx {
  readonly text: string;
  readonly schedule: Schedule;
  readonly sumCount: number;
}

const BARRIER = 'bar.sync 0;';

/** `sharedBytes` is the most shared memory that the card gives a block. */
export function printPtx(program: Program, sharedBytes: number): Ptx {
  const { precision } = program;
  const schedule = scheduleOf(program, sharedBytes);
  const { isTeam, places } = schedule;
  const width = precision === 'float64' ? 64 : 32;
  const [real, size] = [`f${width}`, width / 8];
  const kinds: Record<ValueType, string> = { real: `b${width}`, int: 'b32', bool: 'pred' };

  const lines: string[] = [];
  const constants = new Map<string, string>();
  const table = ['0'];
  function register(x: Operand): string {
    if (!isLiteral(x)) return `%v${x.id}`;
    if (x.type === 'int') return `${x.value}`;
    const bits = x.type === 'real' ? hexBits(x.value, precision) : `${x.value}`;
    const name = `%${x.type}${bits}`;
    if (constants.has(name)) return name;
    // An instruction holds 32 bits of a number. Longer ones are cheapest read from constant memory.
    const isLong = x.type === 'real' && width === 64 && x.value !== 0 && !bits.endsWith('00000000U');
    const set =
      isLong && table.length < MOST_CONSTANTS
        ? `ld.const.b64 ${name}, [numbers+${8 * (table.push(bits) - 1)}];`
        : `mov.${kinds[x.type]} ${name}, ${bits};`;
    constants.set(name, `.reg .${kinds[x.type]} ${name}; ${set}`);
    return name;
  }

  function assignment({ op, args, target }: Assignment): string {
    const to = register(target);
    const [a, b, c] = args.map(register);
    const operands = [to, ...args.map(register)].join(', ');
    const [kind, number] = [kinds[target.type], args[0]?.type === 'int' ? 's32' : real];
    const instructions: Record<string, string | undefined> = {
      move: `mov.${kind}`,
      add: `add.${number}`,
      sub: `sub.${number}`,
      mul: number === 's32' ? 'mul.lo.s32' : `mul.${real}`,
      div: `div.rn.${real}`,
      neg: `neg.${number}`,
      abs: `abs.${real}`,
      floor: `cvt.rmi.${real}.${real}`,
      round: `cvt.rni.${real}.${real}`,
      clamp: 'min.u32',
      lt: `setp.lt.${number}`,
      le: `setp.le.${number}`,
      eq: `setp.eq.${number}`,
      and: 'and.pred',
      or: 'or.pred',
      not: 'not.pred',
      toReal: `cvt.rn.${real}.s32`,
      toInt: `cvt.rzi.s32.${real}`,
      bitAnd: `and.${kind}`,
      bitOr: `or.${kind}`,
      bitXor: `xor.${kind}`,
      bitAdd: `add.u${width}`,
      shiftLeft: `shl.${kind}`,
      shiftRight: `shr.${kind}`,
    };
    switch (op) {
      case 'row':
        return `add.u32 ${to}, %firstRow, %row;`;
      case 'active':
        return `mov.pred ${to}, %active;`;
      case 'sqrt':
        return width === 64 ? squareRoot(to, a) : `sqrt.rn.f32 ${operands};`;
      case 'rotateLeft':
        return `shf.l.wrap.b32 ${to}, ${a}, ${a}, ${b};`;
      case 'select':
        if (target.type !== 'bool') return `selp.${kind} ${to}, ${b}, ${c}, ${a};`;
        return `mov.pred ${to}, ${c}; @${a} mov.pred ${to}, ${b};`;
      case 'min':
      case 'max':
        // The card's own min and max would drop a NaN.
        return `setp.${op === 'min' ? 'gt' : 'lt'}.${number} %test, ${a}, ${b}; selp.${kind} ${to}, ${b}, ${a}, %test;`;
      default:
        return `${instructions[op]} ${operands};`;
    }
  }

  /** Puts an element's address in %address, and returns the state space that it is in. */
  function locate({ buffer, position, offset: shift }: Access): string {
    const { space, id, length } = buffer;
    lines.push(`cvt.u64.u32 %address, ${register(position)};`);
    if (shift) lines.push(`add.u64 %address, %address, ${shift};`);
    if (space === 'parameter') lines.push('mad.lo.u64 %address, %address, 8, %parameters;');
    else if (space === 'sum' && isTeam) lines.push('mad.lo.u64 %address, %address, 8, %sums;');
    else if (space === 'column' || space === 'output') {
      lines.push(
        `mad.wide.u32 %address, %row, ${length}, %address; mad.lo.u64 %address, %address, 8, %${space}${id};`,
      );
    } else if (isTeam) {
      const bytes = bytesOf(buffer, program);
      lines.push(`mad.lo.u64 %address, %address, ${pitchOf(bytes)}, ${pointer(places[id])};
add.u64 %address, %address, ${places[id].offset}; mad.wide.u32 %address, %thread, ${bytes}, %address;`);
      return places[id].space;
    } else if (space === 'scratch' && places[id].space === 'local') {
      lines.push(
        `mad.lo.u64 %address, %address, ${bytesOf(buffer, program)}, %local; add.u64 %address, %address, ${places[id].offset};`,
      );
      return 'local';
    } else {
      // Neighbouring threads get neighbouring addresses.
      const [bytes, offset] = space === 'sum' ? [8, 0] : [bytesOf(buffer, program), places[id].offset];
      lines.push(
        `mad.lo.u64 %address, %address, ${bytes}, ${offset}; mad.lo.u64 %address, %address, %threads, %scratch;`,
      );
      lines.push(`mad.wide.u32 %address, %thread, ${bytes}, %address;`);
    }
    return 'global';
  }

  /** A team's workers share their rows' vectors, so whatever writes to them stands between barriers. */
  function fenced(write: () => void): void {
    if (lines.at(-1) !== BARRIER) lines.push(BARRIER);
    write();
    lines.push(BARRIER);
  }

  /** `guard` is a predicate for the instruction that writes. */
  function store(statement: Store, guard = ''): void {
    const { value, buffer } = statement;
    const [from, space] = [register(value), locate(statement)];
    if (buffer.space !== 'scratch') {
      lines.push(widen(size, '%double', from));
      if (buffer.space === 'sum' && isTeam) return void lines.push(addInTurn(`TURN${lines.length}`));
      if (buffer.space === 'sum')
        lines.push('ld.global.f64 %total, [%address]; add.f64 %double, %total, %double;');
      lines.push(`${guard}st.global.f64 [%address], %double;`);
    } else if (value.type === 'bool')
      lines.push(`selp.b32 %word, 1, 0, ${from}; ${guard}st.${space}.b32 [%address], %word;`);
    else lines.push(`${guard}st.${space}.${kinds[value.type]} [%address], ${from};`);
  }

  function loop({ index, count, body }: For, together: boolean, first = '0', step = 1): void {
    const [counter, { id }] = [register(index), index];
    lines.push(`mov.b32 ${counter}, ${first};`, `AGAIN${id}:`);
    lines.push(`setp.ge.s32 %test, ${counter}, ${register(count)}; @%test bra DONE${id};`);
    for (const inner of body) print(inner, `DONE${id}`, together);
    lines.push(`add.s32 ${counter}, ${counter}, ${step}; bra AGAIN${id};`, `DONE${id}:`);
  }

  /** `together` says that all the workers of a team run the statement, on the same values. */
  function print(statement: Statement, done: string, together: boolean): void {
    switch (statement.kind) {
      case 'set':
        lines.push(assignment(statement));
        return;
      case 'load': {
        const { target, buffer } = statement;
        const [to, space] = [register(target), locate(statement)];
        if (buffer.space !== 'scratch') {
          const convert =
            target.type === 'int' ? 'cvt.rzi.s32.f64' : width === 64 ? 'mov.b64' : 'cvt.rn.f32.f64';
          lines.push(`ld.global.nc.f64 %double, [%address]; ${convert} ${to}, %double;`);
        } else if (target.type === 'bool')
          lines.push(`ld.${space}.b32 %word, [%address]; setp.ne.u32 ${to}, %word, 0;`);
        else lines.push(`ld.${space}.${kinds[target.type]} ${to}, [%address];`);
        return;
      }
      case 'store':
        return together ? fenced(() => store(statement, '@%leads ')) : store(statement);
      case 'for':
        if (together && statement.independent)
          return fenced(() => loop(statement, false, '%worker', TEAM_WORKERS));
        return loop(statement, together);
      case 'outerSum': {
        const label = `OUTER${lines.length}`;
        const matrix = schedule.deferred.find(({ terms }) => terms.includes(statement));
        // It only reads the team's vectors, and so needs no barriers.
        if (matrix) return void lines.push(keepFactors(statement, matrix, places, size, label));
        return fenced(() =>
          lines.push(addOuterProduct(statement, register(statement.position), places, size, label)),
        );
      }
      case 'product':
        return fenced(() => {
          locate(statement.matrix);
          lines.push(teamProduct(statement, places, size, `PRODUCT${lines.length}`));
        });
      case 'exitUnless': {
        const condition = register(statement.condition);
        if (together) lines.push(`vote.sync.any.pred %test, ${condition}, -1; @!%test bra ${done};`);
        else lines.push(`@!${condition} bra ${done};`);
        return;
      }
      default:
        throw new Error(`A ${statement.kind} statement belongs in a tiled program.`);
    }
  }

  for (const statement of program.setup) print(statement, 'END', isTeam);
  lines.push('ROW:', schedule.nextRow[0]);
  for (const statement of program.body) print(statement, 'END', isTeam);

  // Columns and then outputs follow one another from `dataAt` on.
  const arrays = [
    ...program.columns.map((length, k) => ({ name: `%column${k}`, length })),
    ...program.outputs.map((length, k) => ({ name: `%output${k}`, length })),
  ];
  const text = `.version 7.0
.target sm_70
.address_size 64
.extern .shared .align 16 .b8 pool[];
.const .align 8 .b64 numbers[] = {${table.join(', ')}};
.visible .entry run(.param .u64 parametersAt, .param .u64 dataAt, .param .u64 scratchAt, .param .u64 keptAt,
  .param .u32 firstRow, .param .u32 rowCount, .param .u32 startRow, .param .u32 endRow, .param .u32 tileCount)
  .maxntid ${schedule.blockThreads} ${isTeam ? '.minnctapersm 1 ' : ''}{
.local .align 8 .b8 vectors[${Math.max(schedule.localBytes, 8)}];
.reg .b32 %me, %block, %blocks, %thread, %stride, %row, %rows, %firstRow, %word;
.reg .b64 %parameters, %data, %scratch, %local, %threads, %address, %double, %total;
.reg .pred %test, %active;
${program.variables.map(({ id, type }) => `.reg .${kinds[type]} %v${id};`).join('\n')}
${[...constants.values()].join('\n')}
mov.u32 %me, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %blocks, %nctaid.x;
ld.param.u64 %parameters, [parametersAt]; ld.param.u64 %data, [dataAt]; ld.param.u64 %scratch, [scratchAt];
ld.param.u32 %firstRow, [firstRow]; ld.param.u32 %rows, [rowCount]; mov.u64 %local, vectors;
${arrays.map(({ name, length }) => `.reg .b64 ${name}; mov.b64 ${name}, %data; mad.wide.u32 %data, %rows, ${8 * length}, %data;`).join('\n')}
${schedule.prologue}
${lines.join('\n')}
${schedule.nextRow[1]}
END:
ret;
}
${schedule.reduce.text}
`;
  return { text, schedule, sumCount: program.sums };
}
