// Places scratch buffers in memory. One that is no longer read lends its place, which is still in the cache, to the next.
import { InputError } from '../errors.js';
import { type Buffer, flatten, type Program, sizeOf, type Statement } from './program.js';

export interface Layout {
  /** Where each scratch buffer starts. */
  readonly offsets: readonly number[];
  readonly bytes: number;
}

const MAX_SCRATCH_BYTES = 2 ** 30;
const ALIGNMENT = 64;

function buffersIn(statement: Statement): readonly Buffer[] {
  switch (statement.kind) {
    case 'load':
    case 'store':
      return [statement.buffer];
    case 'product':
      return [statement.vector, statement.result];
    case 'outerSum':
      return [statement.left, statement.right, statement.transposed];
    case 'exitUnless':
      return statement.from ? [statement.from] : [];
    default:
      return [];
  }
}

/** The buffers that hold a tile's own values and that a statement touches, its loops included. */
const tileBuffersIn = (statement: Statement): Buffer[] =>
  [...new Set(flatten([statement]).flatMap(buffersIn))].filter((x) => x.space === 'scratch' && x.varying);

/** Without a `body`, every buffer has a place of its own. */
export function layOut(
  { scratch, precision }: Pick<Program, 'scratch' | 'precision'>,
  tile: number,
  body: readonly Statement[] = [],
): Layout {
  const sizes = scratch.map(
    ({ type, length, varying }) =>
      Math.ceil((sizeOf(type, precision) * length * (varying ? tile : 1)) / ALIGNMENT) * ALIGNMENT,
  );
  const touched = body.map((statement) => tileBuffersIn(statement).map(({ id }) => id));
  const lastUse = new Map(touched.flatMap((ids, step) => ids.map((id) => [id, step] as const)));
  const freeBySize = new Map(sizes.map((size) => [size, [] as number[]]));
  let bytes = 0;
  const fresh = (id: number): number => (bytes += sizes[id]) - sizes[id];
  const offsets = scratch.map((_, id) => (lastUse.has(id) ? -1 : fresh(id)));
  touched.forEach((ids, step) => {
    for (const id of ids) if (offsets[id] < 0) offsets[id] = freeBySize.get(sizes[id])!.pop() ?? fresh(id);
    for (const id of ids) if (lastUse.get(id) === step) freeBySize.get(sizes[id])!.push(offsets[id]);
  });
  if (bytes > MAX_SCRATCH_BYTES) {
    const [needed, limit] = [bytes, MAX_SCRATCH_BYTES].map((size) => Math.ceil(size / 2 ** 20));
    throw new InputError(
      `This formula needs ${needed} MB of working memory a thread; the limit is ${limit} MB.`,
    );
  }
  return { offsets, bytes };
}
