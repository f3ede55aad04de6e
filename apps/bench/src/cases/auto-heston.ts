import { hestonCalls } from '@kolmo/jobs/testbed';
import { auto, designPoints, heldOutDesign, type Columns, type Surrogate } from '@kolmo/surrogates';
import { type Case, largestDistance, trial } from '../case.js';

const { domain, prices } = hestonCalls;
type Input = keyof typeof domain;
const INPUTS = Object.keys(domain) as Input[];

/** The corners, then points on edges, then points on faces. */
function boundary(count: number): Columns<Input> {
  const points = heldOutDesign(domain, { count, seed: 102 });
  for (let row = 0; row < points.rho.length; row++) {
    const name = INPUTS[row % INPUTS.length];
    if (row > count / 3) points[name][row] = domain[name][row % 2];
  }
  return points;
}

export interface AutoFigures {
  readonly boundaryError: number;
  readonly learnSeconds: number;
  /** One call of `predict`. */
  readonly singleSeconds: number;
}

function singleSeconds(fit: Surrogate<Input>, columns: Columns<Input>): number {
  const points = Array.from(
    columns.rho,
    (_, row) => Object.fromEntries(INPUTS.map((name) => [name, columns[name][row]])) as Record<Input, number>,
  );
  const start = performance.now();
  for (const point of points) fit.predict(point);
  return (performance.now() - start) / 1e3 / points.length;
}

export const autoHeston: Case<'size'> = {
  summary: 'Learn Heston calls in seven inputs once, then time one price of predictBatch, on one core',
  sizes: { size: 20_000 },
  timedPer: 'size',
  float64Only: true,
  async prepare({ size }, { device, threads }) {
    const batchPricer = (inputs: Columns<Input>): Promise<Float64Array> =>
      prices(inputs, { device, threads });
    const learning = performance.now();
    // The target holds on the boundary too. Inside, errors are a few times smaller.
    const fit = await auto({ targetError: 2e-4 }).fit({ domain, batchPricer }, { device, threads });
    const learnSeconds = (performance.now() - learning) / 1e3;

    const [fresh, outer] = [await designPoints(domain, { count: size, seed: 101 }), boundary(size)];
    const [known, knownOuter] = [await batchPricer(fresh), await batchPricer(outer)];
    return trial(
      async () => fit.predictBatch(fresh).values,
      (price) => ({
        value: price[0],
        error: largestDistance(price, known),
        boundaryError: largestDistance(fit.predictBatch(outer).values, knownOuter),
        learner: fit.kind,
        labels: fit.diagnostics.samples,
        chosen: fit.diagnostics.chosen,
        learnSeconds,
        singleSeconds: singleSeconds(fit, fresh),
        runtime: { device: 'wasm', features: 'simd' },
      }),
    );
  },
};
