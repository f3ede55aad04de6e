// The meaning of a graph, one row at a time and with no optimisation: the oracle for every target.
import { expandFunction } from '../src/functions/expand.js';
import { isFunction, isPrimitive, loopParts } from '../src/graph/node.js';
import { bitFunction, scalarFunction } from '../src/graph/scalar.js';
import { Scopes } from '../src/graph/scopes.js';

/** `inputs` holds parameters, tables and this row's columns by name. Gives a number or an array per root. */
export function evaluate(roots, inputs = {}, row = 0) {
  const scopes = new Scopes();
  const clamp = (position, length) => Math.min(position >>> 0, length - 1);

  function run(nodes, values) {
    for (const node of nodes) if (!values.has(node)) values.set(node, compute(node, values));
    return values;
  }

  function runLoop(node, outer) {
    const { index, count, initial, next } = loopParts(node);
    const { nodes, captures } = scopes.bodyOf(node);
    let state = initial.map((start) => outer.get(start));
    for (let step = 0; step < outer.get(count)[0]; step++) {
      const values = new Map(captures.map((capture) => [capture, outer.get(capture)])).set(index, [step]);
      for (const inner of nodes) if (inner.op === 'state') values.set(inner, state[inner.value]);
      run(nodes, values);
      state = next.map((root) => values.get(root));
    }
    return state;
  }

  function compute(node, values) {
    const { op, value } = node;
    const args = node.args.map((arg) => values.get(arg));
    const [a, b, c] = args;
    const each = (element) => Array.from({ length: node.length || 1 }, (_, k) => element(k));
    if (isPrimitive(op)) {
      const apply = scalarFunction(op, node.type) ?? bitFunction(op, 'float64');
      return each((k) => apply(...args.map((arg) => arg[k % arg.length]), value));
    }
    if (isFunction(op)) {
      if (op in Math) return each((k) => Math[op](...args.map((arg) => arg[k % arg.length])));
      const leaves = node.args.map(({ length }, k) => ({
        op: 'column',
        type: 'real',
        length,
        args: [],
        name: k,
      }));
      return [evaluate([expandFunction(op, leaves, 'float64')], args)[0]].flat();
    }
    if (op === 'matVec' || op === 'vecMat') {
      const entry = (i, j, columns) => (value && j > i ? 0 : a[i * columns + j]);
      const weight = (i, k) => (op === 'matVec' ? entry(i, k, b.length) : entry(k, i, node.length));
      return each((i) => b.reduce((total, x, k) => total + weight(i, k) * x, 0));
    }
    if (op === 'scatter' || op === 'scatterAdd') {
      const updated = [...a];
      b.forEach((position, k) => {
        const at = clamp(position, a.length);
        updated[at] = op === 'scatter' ? c[k] : updated[at] + c[k];
      });
      return updated;
    }
    const input = () =>
      typeof inputs[node.name] === 'number' ? [inputs[node.name]] : [...inputs[node.name]];
    return {
      constant: () => [value],
      parameter: input,
      column: input,
      lookup: () => a.map((position) => inputs[node.name][clamp(position, inputs[node.name].length)]),
      row: () => [row],
      unset: () => each(() => NaN),
      stopGradient: () => a,
      iota: () => each((k) => k),
      broadcast: () => each(() => a[0]),
      stack: () => args.flat(),
      gather: () => b.map((position) => a[clamp(position, a.length)]),
      sum: () => [a.reduce((total, x) => total + x, 0)],
      largest: () => [Math.max(...a)],
      smallest: () => [Math.min(...a)],
      outer: () => a.flatMap((left) => b.map((right) => left * right)),
      loop: () => runLoop(node, values),
      result: () => a[value],
    }[op]();
  }

  const values = run(scopes.outermost(roots), new Map());
  return roots.map((root) => (root.length ? values.get(root) : values.get(root)[0]));
}
