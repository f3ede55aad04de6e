// Storn and Price's method, with Zhang and Sanderson's (2009) mutation toward one of the best few members.
import { InputError } from '@kolmo/kernel/errors';
import { seededUniform } from '../seeded.js';
import { type BoxMinimum, type BoxOptions, type BoxProblem, Budget, type Trial } from './budget.js';

export interface EvolutionOptions extends BoxOptions {
  /** By default 10 for each coordinate, but no more than leaves the budget 5 generations. */
  readonly population?: number | undefined;
}

const CROSSOVER = 0.9;
/** The share of the population that leads. */
const ELITE = 0.3;
const LEAST_POPULATION = 4;

/** A global minimum within a box, from values alone. */
export async function differentialEvolution(
  problem: BoxProblem,
  options: EvolutionOptions = {},
): Promise<BoxMinimum> {
  const budget = new Budget(problem, options);
  const { size } = budget;
  const { population = Math.max(Math.min(10 * size, Math.floor(budget.total / 5)), LEAST_POPULATION) } =
    options;
  if (!Number.isInteger(population) || population < LEAST_POPULATION) {
    const message = `population must be a whole number from ${LEAST_POPULATION} up, got ${population}.`;
    throw new InputError(message, { field: 'population' });
  }
  const uniform = seededUniform(options.seed ?? 1);
  const below = (count: number): number => Math.floor(uniform() * count);

  const members: Trial[] = [await budget.visit(budget.start)];
  while (members.length < population && !budget.isSpent)
    members.push(await budget.visit(budget.start.map(uniform)));
  while (!budget.isSpent) {
    if (budget.haveMet(members)) return budget.result(true);
    members.sort((a, b) => a.value - b.value || 0);
    for (const [k, { point, value }] of members.entries()) {
      const first = below(population);
      const second = (first + 1 + below(population - 1)) % population;
      const [leader, a, b] = [below(ELITE * population), first, second].map((at) => members[at].point);
      const [weight, certain] = [0.5 + 0.5 * uniform(), below(size)];
      const child = point.map((u, j) => {
        if (j !== certain && uniform() > CROSSOVER) return u;
        const mutant = u + weight * (leader[j] - u + a[j] - b[j]);
        // Halfway to a bound, so that members do not pile up on it.
        return mutant < 0 ? u / 2 : mutant > 1 ? (u + 1) / 2 : mutant;
      });
      const trial = await budget.visit(child);
      if (trial.value <= value) members[k] = trial;
    }
  }
  return budget.result(false);
}
