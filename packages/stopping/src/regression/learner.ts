// Any learner of @kolmo/surrogates as the regression: one fit for each date, regime and piece.
import { add, constant, defineKernel, eq, iota, lookup, max, min, mul, parameter } from '@kolmo/kernel';
import { rewrite, select, stack, sub, toInt, toReal, when, type Expr } from '@kolmo/kernel';
import { extentOf } from '@kolmo/math';
import type { KernelValues } from '@kolmo/sde/engine';
import type { Learner, Surrogate, SurrogateGraph } from '@kolmo/surrogates';
import type { DecisionProblem, Scene } from '../problem.js';
import { everyRegime, inRegime } from '../regimes.js';
import type { Rule } from '../rule.js';
import type { Work } from '../work.js';
import { notFinite, type Pilot } from './pilot.js';
import type { Regression } from './regression.js';

/** A fit as a formula of all the inputs, with its numbers as parameters. */
interface Fit {
  /** Fits of one shape differ in their numbers alone. */
  readonly shape: string;
  readonly parameters: SurrogateGraph['parameters'];
  at(x: readonly Expr[]): Expr;
}

/** With fewer rows, their mean is the fit. */
const FEWEST_ROWS = 30;

const level = (value: number): Fit => ({
  shape: 'level',
  parameters: { level: value },
  at: () => parameter('level'),
});

/** Beyond the rows that it was trained on, a fit keeps its value at their edge. */
export function fitOf(surrogate: Surrogate, inputs: number): Fit {
  const graph = surrogate.toGraph('fit');
  const used = Object.entries(surrogate.domain);
  const at = (x: readonly Expr[]): Expr =>
    graph.predict(
      Object.fromEntries(
        used.map(([name]) => {
          const inside = min(
            max(x[Number(name.slice(1))], parameter(`low.${name}`)),
            parameter(`high.${name}`),
          );
          return [name, inside];
        }),
      ),
    );
  const ends = used.flatMap(([name, range]) => [
    [`low.${name}`, range[0]],
    [`high.${name}`, range[1]],
  ]);
  const symbols = Array.from({ length: inputs }, (_, k) => parameter(`x${k}`));
  const shape = JSON.stringify(defineKernel({ outputs: { value: at(symbols) } }).nodes);
  return { shape, parameters: { ...graph.parameters, ...Object.fromEntries(ends) }, at };
}

/** The fits of several dates as one formula. Those of one shape share their code, and read their numbers by date. */
function byDate(
  name: string,
  fits: ReadonlyMap<number, Fit>,
  dates: number,
): { key: string; values: KernelValues; at: (date: Expr, x: readonly Expr[]) => Expr } {
  const groups = new Map<string, Fit[]>();
  const [groupOf, placeOf] = [new Float64Array(dates), new Float64Array(dates)];
  for (const [date, fit] of fits) {
    if (!groups.has(fit.shape)) groups.set(fit.shape, []);
    groupOf[date] = [...groups.keys()].indexOf(fit.shape);
    placeOf[date] = groups.get(fit.shape)!.push(fit) - 1;
  }
  const values: KernelValues = { [`${name}.group`]: groupOf, [`${name}.place`]: placeOf };
  for (const [group, members] of [...groups.values()].entries()) {
    for (const [key, first] of Object.entries(members[0].parameters)) {
      const length = typeof first === 'number' ? 1 : first.length;
      const table = new Float64Array(members.length * length);
      members.forEach(({ parameters }, place) => {
        const own = parameters[key];
        table.set(typeof own === 'number' ? [own] : own, place * length);
      });
      values[`${name}.${group}.${key}`] = table;
    }
  }
  const at = (date: Expr, x: readonly Expr[]): Expr => {
    const place = toInt(lookup(`${name}.place`, date));
    return [...groups.values()].reduce((otherwise: Expr, [fit], group) => {
      const isOwn = ({ op, name: key }: Expr): boolean =>
        op === 'parameter' && Object.hasOwn(fit.parameters, key!);
      const read = (vector: Expr, position: Expr | number): Expr =>
        lookup(`${name}.${group}.${vector.name}`, add(mul(place, vector.length || 1), position));
      const formula = (inputs: readonly Expr[]): Expr =>
        rewrite(
          [fit.at(inputs)],
          (node, { op, args }) => {
            // Reading a few elements of a long vector must not copy all of it on every date.
            if (op === 'gather' && isOwn(args[0]))
              return read(args[0], node.op === 'gather' ? node.args[1] : args[1]);
            return isOwn(node) ? read(node, node.length ? iota(node.length) : 0) : node;
          },
          inputs,
        )[0];
      return groups.size > 1
        ? when(eq(lookup(`${name}.group`, date), group), x, formula, otherwise)
        : formula(x);
    }, constant(0));
  };
  return { key: [...groups.keys()].join(), values, at };
}

export function learnerRegression(
  problem: DecisionProblem,
  { inputs, costs, values: shared }: Pilot,
  { learner, isEverywhere }: { learner: Learner; isEverywhere: boolean },
  { seed, options }: Work,
): Regression {
  const { regimes, times } = problem;
  const pieces = problem.hasChoice && isEverywhere ? 2 : 1;
  const fits = Array.from({ length: pieces * regimes }, () => new Map<number, Fit>());
  const inputsAt = (scene: Scene): Expr[] => inputs.at(scene).map(({ value }) => value);

  async function fitRows(
    features: Float64Array,
    values: Float64Array,
    rows: readonly number[],
  ): Promise<Fit> {
    const columns = costs
      .map((_, k) => [`x${k}`, Float64Array.from(rows, (row) => features[row * costs.length + k])] as const)
      .filter(([, column]) => column.some((value) => value !== column[0]));
    if (rows.length < FEWEST_ROWS || columns.length === 0) {
      return level(values.reduce((total, value) => total + value / values.length, 0));
    }
    const { device, threads, executor, signal } = options;
    // A learner with a design of its own has had it labelled, and its ends are those of the domain.
    const domain =
      learner.design && Object.fromEntries(columns.map(([name, column]) => [name, extentOf(column)]));
    const table = { inputs: Object.fromEntries(columns), values, ...(domain && { domain }) };
    return fitOf(
      await learner.fit(table, {
        seed,
        heldOutShare: 0,
        isOneOfMany: true,
        device,
        threads,
        executor,
        signal,
      }),
      costs.length,
    );
  }

  return {
    key: `learner ${inputs.key}`,
    values: shared,
    collect: (scene, labels) => ({
      outputs: {
        features: stack(inputsAt(scene)),
        excess: sub(labels, problem.baseline?.(scene, everyRegime(problem)) ?? 0),
        piece: sub(1, toReal(problem.hasChoice?.(scene) ?? 1)),
      },
    }),
    async fit(date, { outputs: { features, excess, piece: pieceOf } }) {
      if (![features, excess].every((part) => part.every(Number.isFinite)))
        throw notFinite('A reward or a feature');
      for (let piece = 0; piece < pieces; piece++) {
        const rows = [...pieceOf.keys()].filter((row) => pieceOf[row] === piece);
        for (let regime = 0; regime < regimes; regime++) {
          const values = Float64Array.from(rows, (row) => excess[row * regimes + regime]);
          fits[piece * regimes + regime].set(date, await fitRows(features, values, rows));
        }
      }
    },
    rule(first, last): Rule {
      const parts = fits.map((all, k) =>
        byDate(
          `rule.${k}`,
          new Map([...all].filter(([date]) => date >= first && date <= last)),
          times.length,
        ),
      );
      return {
        key: `learner ${inputs.key} ${parts.map(({ key }) => key).join(';')}`,
        values: Object.assign({}, shared, ...parts.map(({ values }) => values)),
        isEverywhere: pieces === 2 || !problem.hasChoice,
        continuation(scene) {
          const x = inputsAt(scene);
          const fitted = parts.map(({ at }) => at(scene.date, x));
          const each = fitted
            .slice(0, regimes)
            .map((own, k) =>
              pieces === 2 ? select(problem.hasChoice!(scene), own, fitted[regimes + k]) : own,
            );
          const all = add(
            problem.baseline?.(scene, everyRegime(problem)) ?? 0,
            regimes > 1 ? stack(each) : each[0],
          );
          return (regime) => inRegime(all, regime);
        },
      };
    },
  };
}
