import { type Expr, postorder } from '@kolmo/kernel';
import type { KernelValues } from '@kolmo/sde/engine';

const NEVER_NEGATIVE: readonly string[] = ['abs', 'exp', 'sqrt', 'normalCdf', 'erfc'];
const KEEP_THE_SIGN: readonly string[] = [
  'add',
  'mul',
  'div',
  'min',
  'sum',
  'largest',
  'smallest',
  'stack',
  'broadcast',
];

/** Whether a formula's form and its parameters show that it is 0 or more. False means that they do not tell. */
export function isNeverNegative(formula: Expr, values: KernelValues): boolean {
  const known = new Set<Expr>();
  const holds = ({ op, args, value, name }: Expr): boolean => {
    const [first, second] = args.map((arg) => known.has(arg));
    if (op === 'constant') return value! >= 0;
    if (op === 'parameter')
      return Object.hasOwn(values, name!) && [values[name!]].flat().every((x) => (x as number) >= 0);
    if (op === 'max') return first || second;
    if (op === 'select') return second && known.has(args[2]);
    if (op === 'pow' || op === 'gather') return first;
    if (op === 'mul' && args[0] === args[1]) return true;
    return NEVER_NEGATIVE.includes(op) || (KEEP_THE_SIGN.includes(op) && args.every((arg) => known.has(arg)));
  };
  for (const node of postorder([formula])) if (holds(node)) known.add(node);
  return known.has(formula);
}
