// Times a simulated price against a predicted one, at equal error.
import { monteCarlo } from '@kolmo/pricing';
import type { Surrogate } from '@kolmo/surrogates';
import type { HeldOut } from './held-out.js';
import type { Input } from './settings.js';
import type { Effort, Simulator } from './simulator.js';

export interface Speed {
  /** One price at today's point, on one thread, with a standard error equal to the held-out RMSE. */
  readonly simulationSeconds: number;
  readonly simulationPaths: number;
  readonly simulationSteps: number;
  /** One call of `predict`, on one thread. */
  readonly predictionSeconds: number;
}

const ROUNDS = 3;
const PREDICTIONS = 20_000;

/** The fastest round is the one least disturbed by compiling and by other programs. */
async function fastestSeconds(work: () => unknown): Promise<number> {
  let fastest = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest / 1000;
}

async function predictionSeconds(surrogate: Surrogate<Input>, { inputs }: HeldOut): Promise<number> {
  const { spot, volatility, maturity } = inputs;
  const points = Array.from(spot, (_, i) => ({
    volatility: volatility[i],
    maturity: maturity[i],
    spot: spot[i],
  }));
  const values = new Float64Array(PREDICTIONS);
  const seconds = await fastestSeconds(() => {
    for (let i = 0; i < PREDICTIONS; i++) values[i] = surrogate.predict(points[i % points.length]);
  });
  return seconds / PREDICTIONS;
}

/**
 * Both sides get one thread. Simulation keeps what training had: its device, control variates, compiled code
 * and longest step. If the error needs more paths than training took, the time is scaled up to them.
 */
export async function measureSpeed(
  simulator: Simulator,
  surrogate: Surrogate<Input>,
  heldOut: HeldOut,
  { paths, steps, seed }: Effort,
): Promise<Speed> {
  const { today, box } = simulator.task;
  const effort = { paths, seed, steps: Math.ceil((steps * today.maturity) / box.maturity[1]) };
  const { standardError, steps: simulationSteps } = await monteCarlo(simulator.request(today, effort));
  // A payoff without noise needs no more than the fewest paths.
  const needed = Math.ceil(paths * (standardError / surrogate.validation!.rmse) ** 2);
  const simulationPaths = Number.isFinite(needed) ? Math.max(needed, 2) : 2;
  const timedPaths = Math.min(simulationPaths, paths);
  const timed = { ...simulator.request(today, effort), paths: timedPaths, threads: 1 };
  const seconds = await fastestSeconds(() => monteCarlo(timed));
  return {
    simulationSeconds: (seconds * simulationPaths) / timedPaths,
    simulationPaths,
    simulationSteps,
    predictionSeconds: await predictionSeconds(surrogate, heldOut),
  };
}
