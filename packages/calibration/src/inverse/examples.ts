// Steps 8 to 10: a drawn row becomes a day of quotes, and is labelled with its own fit.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { joined, dot } from '@kolmo/math';
import { seededIntegers } from '@kolmo/math/seeded';
import { Objective } from '../objective.js';
import { calibrationProblem } from '../problem.js';
import type { ProblemRequest } from '../request.js';
import { rowsOf, scoresOn, type Rows } from '../rows.js';
import { byLevenbergMarquardt } from '../search.js';
import { placesOf, resampler, snapshotOf, type Snapshot } from './grid.js';
import type { FittedDay, MarketRecord, Scenario } from './record.js';

export interface Example extends Snapshot {
  /** The fitted parameters, on the scale of the unit cube. */
  readonly label: Float64Array;
  /** A square matrix: an error e in the label moves the quotes by a relative √(e' M e), root mean square. */
  readonly metric: Float64Array;
  /** For some examples: orthonormal directions, at the nodes, in which the parameters move the quotes. */
  readonly tangents: Rows;
}

/** A label starts close to its fit, and needs far fewer digits than a result. */
const LABELLING = { maxEvaluations: 12, tolerance: 3e-4 };
const WITH_TANGENTS = 200;
/** Draws for each example wanted, before giving up. */
const MOST_DRAWS = 5;
const DRAWN_AT_ONCE = 256;

function orthonormal(vectors: Rows): Rows {
  const basis: Float64Array[] = [];
  for (const vector of vectors) {
    const rest = basis.reduce((left, unit) => {
      const along = dot(left, unit);
      return left.map((x, i) => x - along * unit[i]);
    }, vector);
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-8 * Math.sqrt(dot(vector, vector))) basis.push(rest.map((x) => x / length));
  }
  return basis;
}

/** Throws an `InputError` if the model cannot price the scenario, or no market could quote it. */
async function exampleOf(
  { parameters, curve, errors }: Scenario,
  reference: ProblemRequest,
  { space, nodes }: MarketRecord,
  wantsTangents: boolean,
): Promise<Example> {
  const market = curve && { ...reference.market, rate: { ...curve, interpolation: 'monotone-cubic' } };
  const day = await calibrationProblem({ ...reference, ...(market && { market }) } as ProblemRequest);
  const places = placesOf(day.instruments);
  const [toNodes, added] = [resampler(places, nodes), resampler(nodes, places)(errors)];
  const exact = await day.modelVolatilities(parameters);
  const problem = await day.withVolatilities(exact.map((each, i) => each * Math.exp(added[i])));

  // The errors move the best fit away from the drawn parameters, so those would be the wrong label.
  const { model, parts } = problem.inner;
  const objective = new Objective(parts);
  const settings = { ...LABELLING, damping: model.damping ?? 1e-2, signal: reference.signal };
  const found = await byLevenbergMarquardt(objective, parameters, settings);
  const x = model.canonical ? space.within(model.canonical(space.named(found.x))) : found.x;

  const [from, to] = space.corners.map((corner) => space.pointOf(corner));
  const stretch = space
    .stretch(x)
    .map((each, j) => (each * (to[j] - from[j])) / Math.sqrt(parts.misses.size));
  const jacobian = new Float64Array(objective.residualCount * x.length);
  await objective.fill(x, new Float64Array(objective.residualCount), jacobian, stretch);
  const slopes = rowsOf(jacobian, x.length).filter((_, j) => space.free.includes(j));
  const metric = joined(slopes.map((slope) => scoresOn(slopes, slope)));
  if (!metric.every(Number.isFinite)) refuse('model', 'has no slopes at these parameters');
  return {
    ...snapshotOf(problem.instruments, problem.volatilities, toNodes),
    label: space.toUnit(x),
    metric,
    tangents: wantsTangents ? orthonormal(slopes.map(toNodes)) : [],
  };
}

export interface Drawing {
  readonly samples: number;
  readonly draw: (count: number) => Rows;
  readonly seed: number;
  readonly signal: AbortSignal | undefined;
  readonly onProgress: (share: number) => void;
}

export async function drawExamples(
  days: readonly FittedDay[],
  record: MarketRecord,
  { samples, draw, seed, signal, onProgress }: Drawing,
): Promise<{ examples: Example[]; discarded: number }> {
  const [pick, pause] = [seededIntegers(seed), pauser(signal)];
  const examples: Example[] = [];
  let discarded = 0;
  while (examples.length < samples) {
    for (const row of draw(Math.min(samples - examples.length + 16, DRAWN_AT_ONCE))) {
      if (examples.length === samples) break;
      const { request } = days[pick(days.length)];
      try {
        examples.push(
          await exampleOf(record.scenarioOf(row), request, record, examples.length < WITH_TANGENTS),
        );
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (++discarded > MOST_DRAWS * (examples.length + 20))
          refuse('widening', `gives markets that mostly cannot be priced, so lower it (${error.message})`);
      }
      await pause();
    }
    onProgress(examples.length / samples);
  }
  return { examples, discarded };
}
