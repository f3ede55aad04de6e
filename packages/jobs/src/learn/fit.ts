// Simulates the Chebyshev grid on common random numbers, and adds nodes where the fit's own estimate asks.
import { chebyshev, type ChebyshevLearner, type Surrogate } from '@kolmo/surrogates';
import { type Input, INPUTS } from './settings.js';
import { costOf, type Effort, type Line, type Simulator } from './simulator.js';

export type Nodes = Readonly<Record<Input, number>>;

export interface Grid {
  readonly learner: ChebyshevLearner;
  readonly nodes: Nodes;
  /** Prices on the learner's design. */
  readonly values: Float64Array;
  /** The input that most needs more nodes than the limits and the budget allow, if any. */
  readonly unresolved: Input | undefined;
}

export const FIRST_NODES: Nodes = { volatility: 5, maturity: 9, spot: 20 };
/** Volatilities and maturities keep their old nodes, so that no run is wasted. Spots fill whole passes. */
const LADDERS = { volatility: [5, 9, 17], maturity: [9, 17, 33], spot: [20, 32, 48, 64, 96, 128] };
/** The share of the tolerance that one input's estimated error may take. */
export const INPUT_ERROR = 0.5;

export const moreNodes = (input: Input, count: number): number | undefined =>
  LADDERS[input].find((more) => more > count);

const learnerFor = (nodes: Nodes, tolerance?: number): ChebyshevLearner =>
  chebyshev({ nodes, warps: { maturity: 'sqrt' }, tolerance });

/**
 * The fit's own estimate extends the decay of its coefficients, and takes the noise of simulation for slow
 * decay. So it is capped at half the error that half as many nodes make, which holds even at a kink.
 */
async function errorOf(
  input: Input,
  fit: Surrogate<Input>,
  nodes: Nodes,
  values: Float64Array,
): Promise<number> {
  const { domain } = fit;
  const halved = await learnerFor({ ...nodes, [input]: Math.ceil(nodes[input] / 2) }).fit({
    domain,
    batchPricer: (points) => fit.predictBatch(points).values,
    heldOut: { inputs: learnerFor(nodes).design(domain), values },
  });
  return Math.min(fit.diagnostics.errorByInput![input], halved.validation!.maxError / 2);
}

const keyOf = ({ volatility, maturity, spots }: Line): string =>
  `${volatility.toPrecision(12)} ${maturity.toPrecision(12)} ${spots.length}`;

/** `limit` is the most that the simulator may have spent at the end. */
export async function simulateGrid(
  simulator: Simulator,
  { nodes: firstNodes, tolerance, ...effort }: Effort & { readonly nodes: Nodes; readonly tolerance: number },
  limit: number,
): Promise<Grid> {
  const domain = simulator.task.box;
  const prices = new Map<string, Float64Array>();
  const linesOf = (nodes: Nodes): Line[] => {
    const { volatility: volatilities, maturity: maturities, spot: spots } = learnerFor(nodes).nodes(domain);
    return [...volatilities].flatMap((volatility) =>
      [...maturities].map((maturity) => ({ volatility, maturity, spots })),
    );
  };
  const missing = (nodes: Nodes): Line[] => linesOf(nodes).filter((line) => !prices.has(keyOf(line)));

  for (let nodes = firstNodes, stage = 'Simulating the grid'; ;) {
    const lines = missing(nodes);
    const results = await simulator.price(
      stage,
      lines.map((line) => [line, effort]),
    );
    lines.forEach((line, i) => prices.set(keyOf(line), results[i].prices));
    const values = Float64Array.from(linesOf(nodes).flatMap((line) => [...prices.get(keyOf(line))!]));
    const learner = learnerFor(nodes, tolerance);
    const fit = await learner.fit({ domain, values });
    const errors = { volatility: 0, maturity: 0, spot: 0 };
    for (const input of INPUTS) errors[input] = await errorOf(input, fit, nodes, values);

    const worst = INPUTS.reduce((a, b) => (errors[b] > errors[a] ? b : a));
    if (errors[worst] <= INPUT_ERROR * tolerance) return { learner, nodes, values, unresolved: undefined };
    const count = moreNodes(worst, nodes[worst]);
    const finer = count ? { ...nodes, [worst]: count } : undefined;
    if (!finer || simulator.spent + missing(finer).length * costOf(effort, finer.spot) > limit) {
      return { learner, nodes, values, unresolved: worst };
    }
    [nodes, stage] = [finer, `Refining the ${worst}`];
  }
}
