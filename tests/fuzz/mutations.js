// Small changes to valid input. Each says what it did, so that a finding can be read.

// oxfmt-ignore
export const NUMBERS = [
  0, -1, 1, 2, 0.5, -0.5, 1.5, 3, 100, 1e-9, 1e-300, 1e4, 1e6, 1e9, 2 ** 31, 2 ** 32 + 1, 1e15, 1e300, -1e300,
];
// oxfmt-ignore
const TEXTS = [
  '', ' ', 'x', '0', '1e999', '__proto__', 'constructor', '1/0', '0/0', 'log(-1)', 'exp(1000)', '[1, 2, 3]', '(', '0D', '1D',
  '9999Y', '-1Y', '1900-01-01', '2299-12-31', '2027-02-30', '\u0000', '\ud83d', 'x'.repeat(50_000),
];
// oxfmt-ignore
const OTHERS = [
  null, true, false, [], {}, [[]], [null], [0], [1, 2, 3], [2, 1], [[1, 2], [3]], [1e9], [-1e300, 1e300], ['x'], { x: 1 },
  { type: 'x' }, { length: 1e9 }, { toString: 1 }, Array(20_000).fill(1),
];

export const anyValue = (chance) =>
  structuredClone(chance.pick(chance.pick([NUMBERS, NUMBERS, TEXTS, OTHERS])));

export const isContainer = (value) => typeof value === 'object' && value !== null;

/** The keys that lead to a random place. Going down level by level keeps a long list from taking every draw. */
export function somePath(chance, root) {
  const path = [];
  for (let value = root; isContainer(value) && Object.keys(value).length > 0; value = value[path.at(-1)]) {
    if (path.length > 0 && chance.oneIn(6)) break;
    path.push(chance.pick(Object.keys(value)));
  }
  return path;
}

export const valueAt = (root, path) => path.reduce((value, key) => value[key], root);

export function setAt(root, path, value) {
  const [parent, key] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (value !== undefined) parent[key] = value;
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
  return `${path.join('.')} = ${JSON.stringify(value)?.slice(0, 80)}`;
}

/** Changes one place of a JSON value, in place. */
export function mutateJson(chance, root) {
  const path = somePath(chance, root);
  const old = valueAt(root, path);
  if (chance.oneIn(8)) return setAt(root, path, undefined);
  if (chance.oneIn(10)) return setAt(root, path, structuredClone(valueAt(root, somePath(chance, root))));
  if (chance.oneIn(3)) return setAt(root, path, anyValue(chance));
  if (typeof old === 'number')
    return setAt(root, path, chance.pick([...NUMBERS, -old, old + 1, old - 1, old * 100]));
  if (typeof old === 'string') return setAt(root, path, chance.pick(TEXTS));
  if (Array.isArray(old)) return setAt(root, path, chance.pick([old.toReversed(), [...old, ...old], [old]]));
  return setAt(root, path, anyValue(chance));
}

export function mutateBytes(chance, bytes) {
  // Binary formats keep their sizes and offsets at the end.
  const at = bytes.length - 1 - chance.below(chance.oneIn(2) ? bytes.length : Math.min(bytes.length, 400));
  const inserted = chance.pick([[], [0], [255], [255, 255, 255, 127], [34], [10], [chance.below(256)]]);
  const removed = chance.pick([inserted.length, inserted.length, inserted.length, 0, 7, bytes.length]);
  return {
    bytes: new Uint8Array(
      Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + removed)]),
    ),
    change: `${removed} bytes at ${at} = [${inserted}]`,
  };
}

/** Throws unless every number that an answer holds is finite. */
export function checkFinite(answer, path = 'answer') {
  if (typeof answer === 'number' && !Number.isFinite(answer)) throw new Error(`${path} is ${answer}`);
  if (!isContainer(answer)) return;
  for (const [key, value] of Object.entries(answer)) checkFinite(value, `${path}.${key}`);
}
