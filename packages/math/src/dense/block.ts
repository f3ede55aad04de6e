/** A rectangle of a flat array. Transposing, reversing and cutting one copy nothing. */
export class Block {
  constructor(
    readonly data: Float64Array,
    readonly rows: number,
    readonly columns: number,
    readonly start: number = 0,
    /** How far apart neighbouring rows, and neighbouring columns, lie. */
    readonly down: number = columns,
    readonly across: number = 1,
  ) {}

  part(top: number, left: number, rows: number, columns: number): Block {
    const { data, start, down, across } = this;
    const [height, width] = [Math.min(rows, this.rows - top), Math.min(columns, this.columns - left)];
    return new Block(data, height, width, start + top * down + left * across, down, across);
  }

  transposed(): Block {
    return new Block(this.data, this.columns, this.rows, this.start, this.across, this.down);
  }

  /** With its columns in the opposite order. */
  mirrored(): Block {
    const { data, rows, columns, start, down, across } = this;
    return new Block(data, rows, columns, start + (columns - 1) * across, down, -across);
  }
}

/** Moving a run in one call beats a loop from about this length. */
const LONG_RUN = 48;
/** Columns taken together when their entries lie far apart, so that the cache lines they touch get reused. */
const STRIP = 32;

const stripOf = (a: Block, b: Block): number =>
  Math.abs(a.across) === 1 && Math.abs(b.across) === 1 ? a.columns : STRIP;

export function copyBlock(source: Block, target: Block): void {
  const { data: from, rows, columns, across: step } = source;
  const { data: to, across: stride } = target;
  const areRuns = step === 1 && stride === 1;
  if (areRuns && source.down === columns && target.down === columns && rows * columns >= LONG_RUN)
    return to.set(from.subarray(source.start, source.start + rows * columns), target.start);
  for (let left = 0, strip = stripOf(source, target); left < columns; left += strip) {
    const width = Math.min(strip, columns - left);
    for (let i = 0; i < rows; i++) {
      let p = source.start + i * source.down + left * step;
      let q = target.start + i * target.down + left * stride;
      if (areRuns && width >= LONG_RUN) to.set(from.subarray(p, p + width), q);
      else for (let j = 0; j < width; j++, p += step, q += stride) to[q] = from[p];
    }
  }
}

/** `target += sign * source`. */
export function addBlock(source: Block, target: Block, sign: number): void {
  const { data: from, rows, columns, across: step } = source;
  const { data: to, across: stride } = target;
  for (let left = 0, strip = stripOf(source, target); left < columns; left += strip) {
    const width = Math.min(strip, columns - left);
    for (let i = 0; i < rows; i++) {
      let p = source.start + i * source.down + left * step;
      let q = target.start + i * target.down + left * stride;
      for (let j = 0; j < width; j++, p += step, q += stride) to[q] += sign * from[p];
    }
  }
}
