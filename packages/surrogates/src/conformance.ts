import { column, defineKernel, InputError, run } from '@kolmo/kernel';
import { heldOutDesign } from './designs.js';
import type { Columns, Named } from './domain.js';
import { rowOf } from './labels.js';
import type { Learner, TrainingData } from './learner.js';
import { loadSurrogate } from './load.js';
import { loadPredictor } from './predict.js';
import type { Surrogate } from './surrogate.js';

export interface ConformanceCheck {
  readonly name: string;
  /** Rejects with the reason if the learner fails. */
  run(): Promise<void>;
}

export interface ConformanceOptions {
  /** The largest error allowed on a smooth function of two inputs whose values span about 1. Default 0.05. */
  readonly tolerance?: number;
}

// Scales far apart, as a spot and a variance are.
const DOMAIN = { spot: [80, 120], variance: [0.01, 0.09] } as const;
const CENTRE = { spot: 103, variance: 0.04 };

function smooth({ spot, variance }: Named): number {
  return Math.tanh((spot - 100) / 40) + 2 * Math.sqrt(variance + 0.02) * (spot / 100);
}

function demand(holds: boolean, fault: string): void {
  if (!holds) throw new Error(fault);
}

function same(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  return a.length === b.length && Array.from(a).every((value, i) => Object.is(value, b[i]));
}

/** Whether `action` throws `InputError`. Any other error is a failure of the learner. */
async function refuses(action: () => unknown): Promise<boolean> {
  try {
    await action();
    return false;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

/** What every learner must do, for any test runner: `for (const { name, run } of checks) test(name, run)`. */
export function learnerConformance(
  learner: Learner,
  { tolerance = 0.05 }: ConformanceOptions = {},
): ConformanceCheck[] {
  const fresh: Columns = heldOutDesign(DOMAIN, { count: 100, seed: 7 });
  const points = Array.from(fresh.spot, (_, row) => rowOf(fresh, row));
  const kinds = [learner.kind];
  const fitSmooth = (): Promise<Surrogate> =>
    learner.fit<string>({ domain: DOMAIN, pricer: smooth }, { seed: 3 });
  let shared: Promise<Surrogate> | undefined;
  const fitted = (): Promise<Surrogate> => (shared ??= fitSmooth());
  const trainingRows = (): Named[] => {
    const design: Columns = learner.design?.(DOMAIN) ?? heldOutDesign(DOMAIN, { count: 400, seed: 5 });
    return Array.from(design.spot, (_, row) => rowOf(design, row));
  };
  const table = (inputs: Named[], values: number[] = inputs.map(smooth)): TrainingData => ({
    domain: DOMAIN,
    inputs,
    values,
  });
  const isAccurate = (surrogate: Surrogate): boolean =>
    points.every((point) => Math.abs(surrogate.predict(point) - smooth(point)) <= tolerance);

  const checks: Record<string, () => Promise<void>> = {
    async 'learns a function and reports its held-out error'() {
      const surrogate = await fitted();
      demand(isAccurate(surrogate), `An error exceeds ${tolerance}.`);
      const { maxError = NaN, worst } = surrogate.validation ?? {};
      const actual = worst ? Math.abs(surrogate.predict(worst.point) - smooth(worst.point)) : NaN;
      demand(actual === maxError, `It reports a largest error of ${maxError} where the error is ${actual}.`);
    },

    async 'learns a table, and keeps no hold on it'() {
      const inputs = trainingRows().reverse();
      const values = inputs.map(smooth);
      const surrogate = await learner.fit(table(inputs, values));
      values.fill(NaN);
      for (const row of inputs) row.spot = NaN;
      demand(isAccurate(surrogate), `An error exceeds ${tolerance}.`);
    },

    async 'infers a domain from a table, and holds out the latest rows'() {
      if (learner.design) return;
      const inputs = trainingRows();
      const dates = inputs.map((_, row) => (row * 37) % inputs.length);
      const isLate = (row: number): boolean => dates[row] >= 0.9 * inputs.length;
      const values = inputs.map((point, row) => smooth(point) + (isLate(row) ? 100 : 0));
      const { validation, domain } = await learner.fit({ inputs, values, dates });
      demand(domain.spot[0] < 80 && domain.spot[0] > 78, `The domain of spot is ${domain.spot}.`);
      demand(Math.abs((validation?.maxError ?? 0) - 100) < 1, 'It trained on held-out rows.');
    },

    async 'fits or refuses an input that never varies'() {
      const inputs = trainingRows().map(({ spot }) => ({ spot, variance: CENTRE.variance }));
      await refuses(async () => {
        const surrogate = await learner.fit({ inputs, values: inputs.map(smooth) });
        demand(Math.abs(surrogate.predict(CENTRE) - smooth(CENTRE)) <= tolerance, 'It spoils the fit.');
      });
    },

    async 'has a finite uncertainty, or says that it has none'() {
      const surrogate = await fitted();
      if (!surrogate.hasUncertainty)
        return demand(await refuses(() => surrogate.uncertainty(CENTRE)), 'uncertainty did not refuse.');
      const { values } = surrogate.uncertaintyBatch(fresh);
      demand(
        values.every((value) => value >= 0 && value < Infinity),
        'One is negative or not finite.',
      );
      const reloaded = loadPredictor(surrogate.toBytes(), { kinds });
      demand(
        same(
          values,
          points.map((point) => reloaded.uncertainty(point)),
        ),
        'Loading changes it.',
      );
    },

    async 'answers alike singly and in batches'() {
      const surrogate = await fitted();
      const singly = points.map((point) => surrogate.predict([point.spot, point.variance]));
      demand(same(singly, surrogate.predictBatch(fresh).values), 'Columns give other values.');
      demand(same(singly, surrogate.predictBatch(points).values), 'A list of points gives other values.');
    },

    async 'predicts the same bits after saving and loading'() {
      const surrogate = await fitted();
      const bytes = surrogate.toBytes();
      const reloaded = await loadSurrogate(bytes, { kinds });
      for (const copy of [reloaded, loadPredictor(bytes, { kinds })]) {
        demand(
          same(copy.predictBatch(fresh).values, surrogate.predictBatch(fresh).values),
          'Predictions changed.',
        );
      }
      demand(same(reloaded.toBytes(), bytes), 'Saving again gives another file.');
    },

    async 'repeats from a seed'() {
      demand(same((await fitSmooth()).toBytes(), (await fitted()).toBytes()), 'Two fits differ.');
    },

    async 'has derivatives that match finite differences'() {
      const surrogate = await fitted();
      const width = (name: string): number => surrogate.domain[name][1] - surrogate.domain[name][0];
      const agrees = (exact: number, of: (point: Named) => number, name: string, unit: number): void => {
        const step = 1e-4 * width(name);
        const at = (shift: number): number => of({ ...CENTRE, [name]: (CENTRE as Named)[name] + shift });
        const bumped = (8 * (at(step) - at(-step)) - (at(2 * step) - at(-2 * step))) / (12 * step);
        demand(
          Math.abs(exact - bumped) * width(name) * unit < 1e-5,
          `In ${name}: ${exact} against ${bumped}.`,
        );
      };
      for (const a of surrogate.derivativeOrder >= 1 ? surrogate.inputs : []) {
        agrees(surrogate.gradient(CENTRE)[a], (point) => surrogate.predict(point), a, 1);
        for (const b of surrogate.derivativeOrder >= 2 ? surrogate.inputs : []) {
          agrees(surrogate.hessian(CENTRE)[a][b], (point) => surrogate.gradient(point)[a], b, width(a));
        }
      }
    },

    async 'gives the same values inside a kernel'() {
      const surrogate = await fitted();
      if (!learner.kind.formula)
        return demand(await refuses(() => surrogate.toGraph()), 'toGraph did not refuse.');
      const graph = surrogate.toGraph();
      const value = graph.predict({ spot: column('spot'), variance: column('variance') });
      const columns = { spot: fresh.spot.with(0, 79), variance: fresh.variance };
      const call = { rows: points.length, parameters: graph.parameters, columns };
      const { outputs } = await run(defineKernel({ outputs: { value } }), call);
      surrogate.predictBatch(columns).values.forEach((expected, row) => {
        const actual = outputs.value[row];
        demand(
          Object.is(actual, expected) || Math.abs(actual - expected) < 1e-6,
          `${actual} against ${expected}.`,
        );
      });
    },

    async 'refuses points outside its domain'() {
      const surrogate = await fitted();
      const outside = { ...CENTRE, spot: 120.001 };
      demand(await refuses(() => surrogate.predict(outside)), 'It extrapolated.');
      const { values, failures } = surrogate.predictBatch([outside, CENTRE, { ...CENTRE, variance: NaN }]);
      demand(
        same(values, [NaN, surrogate.predict(CENTRE), NaN]) && failures.length === 2,
        'Bad rows were answered.',
      );
    },

    async 'fits a constant'() {
      const surrogate = await learner.fit<string>({ domain: DOMAIN, pricer: () => 2.5 });
      demand(
        points.every((point) => Math.abs(surrogate.predict(point) - 2.5) < 1e-5),
        'It varies.',
      );
    },

    async 'refuses NaN labels, NaN inputs and an empty table'() {
      const inputs = trainingRows();
      demand(
        await refuses(() => learner.fit(table(inputs, inputs.map(smooth).with(1, NaN)))),
        'It took a NaN.',
      );
      const holed = table(inputs.with(1, { ...CENTRE, spot: NaN }), inputs.map(smooth));
      demand(await refuses(() => learner.fit(holed)), 'It took a NaN input.');
      demand(await refuses(() => learner.fit(table([]))), 'It took an empty table.');
    },

    async 'fits or refuses repeated rows and a single row'() {
      const inputs = trainingRows();
      await refuses(async () => {
        demand(isAccurate(await learner.fit(table([...inputs, ...inputs]))), 'Repeated rows spoil the fit.');
      });
      await refuses(async () => {
        const error = (await learner.fit(table([CENTRE]))).predict(CENTRE) - smooth(CENTRE);
        demand(Math.abs(error) <= tolerance, 'It misses its only point.');
      });
    },

    async 'stops when aborted'() {
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      const outcome = await learner
        .fit<string>({ domain: DOMAIN, pricer: smooth }, options)
        .catch((error) => error);
      demand(outcome === controller.signal.reason, "It did not reject with the signal's reason.");
    },
  };
  return Object.entries(checks).map(([name, run]) => ({ name, run }));
}
