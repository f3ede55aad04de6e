// Greeks by simulation. One reverse pass gives every derivative that is right path by path; gamma, theta and
// the inputs that reach a jump or a root take differences on the same random numbers.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { processOf } from '@kolmo/sde/engine';
import { during, type Plan } from '../monte-carlo/plan.js';
import { sample, type Sampling } from '../monte-carlo/sample.js';
import type { Estimate } from '../monte-carlo/statistics.js';
import { meansOf, type Stencil } from './differences.js';
import { freeElements, type Input, marketInputs } from './inputs.js';
import type { GreekChoice, Greeks } from './names.js';
import { regularityOf } from './regularity.js';
import { Stencils } from './stencils.js';
import { collectGreeks, type Wanted, wantedGreeks } from './wanted.js';

export interface SampledGreeks {
  readonly prices: readonly Estimate[];
  readonly greeks: Greeks;
  readonly greekErrors: Greeks;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
  /** The number of plain paths that the bumps were sized for. */
  readonly worth: number;
}

/** `greeks: true` leaves out a Greek with more elements than this, by differences or from a matrix. */
const MOST_UNASKED = { differences: 64, pathwise: 2500 };
/** Each element of a pathwise Greek has its own sums. */
const MOST_ELEMENTS = 20_000;

export async function sampleWithGreeks(
  plan: Plan,
  sampling: Sampling,
  choice: GreekChoice,
  options: RunOptions,
  givenWorth?: number,
): Promise<SampledGreeks> {
  const notes: string[] = [];
  const all = wantedGreeks(plan.process, choice, notes);
  const withMatrix = all.some(
    ({ input }) => input.shape === 'matrix' && input.values.length <= MOST_ELEMENTS,
  );
  const smoothPlan = withMatrix
    ? { ...plan, process: processOf({ ...plan.process, correlationDerivatives: true }) }
    : plan;
  // A singular matrix has no derivative of this kind, and leaves the process as it was.
  const matrixIsReady = smoothPlan.process.key !== plan.process.key;
  const isPathwise = (source: Wanted['source']): source is Input =>
    typeof source === 'object' &&
    (source.shape !== 'matrix' || matrixIsReady) &&
    regularityOf(smoothPlan, source.symbol) === 'smooth';

  const wanted = all.filter(({ path, input, source }) => {
    const count = freeElements(input).length;
    const most =
      choice === true ? MOST_UNASKED[isPathwise(source) ? 'pathwise' : 'differences'] : MOST_ELEMENTS;
    const remedy =
      count <= MOST_ELEMENTS ? `Name "${path[0]}" in greeks to get it.` : `The limit is ${MOST_ELEMENTS}.`;
    if (count > most) notes.push(`${path.join('.')} is left out, because it has ${count} entries. ${remedy}`);
    return count <= most;
  });
  const sources = new Map(wanted.map(({ source, input }) => [source, input]));
  const pathwise = [...sources.keys()].filter(isPathwise);

  const revaluations = [...sources].reduce(
    (total, [source, input]) => total + (isPathwise(source) ? 0 : 2 * freeElements(input).length),
    0,
  );
  const firstPart = 3 / (3 + revaluations);
  const { prices, plainPrices, derivatives, runtime } = await sample(
    pathwise.some(({ shape }) => shape === 'matrix') ? smoothPlan : plan,
    { ...sampling, inputs: pathwise.map(({ symbol }) => symbol) },
    during(options, 0, firstPart),
  );

  const estimates = new Map<Wanted['source'], Estimate[]>();
  // Sobol points leave less error for the bias of a bump to hide in.
  const [{ deviation, standardError: error }] = plainPrices;
  const worth =
    givenWorth ?? Math.max(plan.sobol && error > 0 ? Math.round((deviation / error) ** 2) : 0, sampling.rows);
  const stencils = new Stencils(plan, worth, options);
  const { spot } = marketInputs(plan.process);
  const pending: { stencil: Stencil; into: Estimate[]; element: number }[] = [];
  for (const [source, input] of sources) {
    const found = isPathwise(source) ? derivatives.get(source.symbol.name!)! : undefined;
    // A slope can overflow where the value does not.
    if (found?.every(({ standardError }) => Number.isFinite(standardError))) {
      estimates.set(source, [...found]);
      continue;
    }
    const into: Estimate[] = [];
    const parts = [];
    for (const element of freeElements(input)) {
      const stencil = await (source === 'gamma'
        ? stencils.gamma(spot, element, regularityOf(plan, spot.symbol) === 'jumps')
        : source === 'theta'
          ? stencils.theta(spot)
          : stencils.first(source, element));
      if (!stencil) break;
      parts.push({ stencil, into, element });
    }
    if (parts.length < freeElements(input).length) continue;
    estimates.set(source, into);
    pending.push(...parts);
  }
  const toRun = pending.map(({ stencil }) => stencil);
  const means = await meansOf(toRun, plan, sampling.rows, during(options, firstPart, 1));
  pending.forEach(({ into, element }, k) => (into[element] = means[k]));

  const found = wanted.filter(({ source }) => estimates.has(source));
  for (const { path } of wanted.filter((entry) => !found.includes(entry))) {
    notes.push(`${path.join('.')} is left out, because its input is at a limit and cannot move.`);
  }
  return {
    prices,
    greeks: collectGreeks(found, ({ source }, element) => estimates.get(source)![element].value),
    greekErrors: collectGreeks(found, ({ source }, element) => estimates.get(source)![element].standardError),
    notes,
    runtime,
    worth,
  };
}
