// Where the model's variables do not say all about its future, a policy also sees averages of their past.
import {
  elementsOf,
  add,
  broadcast,
  concat,
  InputError,
  mul,
  slice,
  stack,
  sub,
  type Expr,
} from '@kolmo/kernel';
import { Chain } from '../paths/chain.js';
import { lengthsOf } from '../paths/variables.js';
import type { DecisionProblem, Feature, Named } from '../problem.js';
import { distinctVariables } from '../regression/inputs.js';
import { checkSettings, isNeural, type TrainingSettings } from '../settings.js';

const USUAL_AVERAGES = 5;
/** The share of the newest value in the shortest average, and the factor from each average to the next. */
const NEWEST = { share: 0.75, fall: 3 };

const pastOf = (name: string): string => `past_${name}`;

/**
 * A few exponential averages on scales a factor apart add up to nearly any power of the lag, which is how a fractional
 * process weighs its past. So they stand for the whole path, at a cost that does not grow with the dates.
 */
function withAverages(problem: DecisionProblem, count: number): DecisionProblem {
  const { memory, features, under } = problem;
  const widths = Object.entries(lengthsOf(new Chain({ ...problem, memory: undefined }))).map(
    ([name, length]) => [name, length || 1] as const,
  );
  const taken = Object.keys(new Chain(problem).today().memory).find((key) =>
    widths.some(([name]) => key === pastOf(name)),
  );
  if (taken)
    throw new InputError(`history needs the name ${taken}, so give that state another.`, {
      field: 'history',
    });
  const repeated = (value: Expr, width: number): Expr =>
    concat(...Array<Expr>(count).fill(broadcast(value, width)));
  const shares = (width: number): Expr =>
    stack(
      Array.from({ length: count * width }, (_, k) => NEWEST.share / NEWEST.fall ** Math.floor(k / width)),
    );
  const own = (variables: Named): Named =>
    Object.fromEntries(
      Object.entries(variables).filter(([key]) => !widths.some(([name]) => key === pastOf(name))),
    );
  /** Each average less the next shorter one. These are far less correlated than the averages. */
  const trends = (variables: Named): Feature[] =>
    widths.flatMap(([name, width]) => {
      const all = concat(broadcast(variables[name], width), variables[pastOf(name)]);
      const differences = sub(slice(all, 0, count * width), variables[pastOf(name)]);
      return elementsOf(differences).map((value) => ({ value }));
    });

  return {
    ...problem,
    key: `history ${count} ${problem.key}`,
    memory: {
      times: memory?.times,
      start: (variables) => ({
        ...memory?.start(variables),
        ...Object.fromEntries(
          widths.map(([name, width]) => [pastOf(name), repeated(variables[name], width)]),
        ),
      }),
      update: (before, variables, date) => ({
        ...memory?.update(own(before), variables, date),
        ...Object.fromEntries(
          widths.map(([name, width]) => {
            const past = before[pastOf(name)];
            return [pastOf(name), add(past, mul(shares(width), sub(repeated(variables[name], width), past)))];
          }),
        ),
      }),
    },
    features(scene) {
      const variables = own(scene.variables);
      const present =
        features?.({ ...scene, variables }) ??
        distinctVariables(variables).flatMap(([, each]) => elementsOf(each).map((value) => ({ value })));
      return [...present, ...trends(scene.variables)];
    },
    under: under && ((process) => withAverages(under(process), count)),
  };
}

export function withHistory(problem: DecisionProblem, settings: TrainingSettings): DecisionProblem {
  checkSettings(settings);
  const { type } = problem.process.model;
  // The ten more features of rough Bergomi cost a polynomial more in degree than they bring.
  const isWanted = type === 'fractional-brownian' || (type === 'rough-bergomi' && isNeural(settings));
  const { history = isWanted ? USUAL_AVERAGES : 0 } = settings;
  return history > 0 ? withAverages(problem, history) : problem;
}
