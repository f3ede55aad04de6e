// Simulated annealing with Ingber's (1989) steps, whose lengths spread evenly over the scales from the box down to
// a floor that falls as the search cools.
import { seededUniform } from '../seeded.js';
import { type BoxMinimum, type BoxOptions, type BoxProblem, Budget } from './budget.js';

/** Over the whole budget, the temperature and the shortest steps fall by these factors. */
const COOLING = { temperature: 1e-6, step: 1e-5 };
/** Random points for each coordinate, whose spread of values sets the first temperature. */
const PROBES = 5;

/** A global minimum within a box, from values alone. It spends its whole budget, and never claims convergence. */
export async function anneal(problem: BoxProblem, options: BoxOptions = {}): Promise<BoxMinimum> {
  const budget = new Budget(problem, options);
  const uniform = seededUniform(options.seed ?? 1);
  const values = [(await budget.visit(budget.start)).value];
  while (values.length <= PROBES * budget.size)
    values.push((await budget.visit(budget.start.map(uniform))).value);
  const finite = values.filter(Number.isFinite).sort((a, b) => a - b);
  const heat = finite[finite.length >> 1] - finite[0] || 1;

  let here = budget.best;
  while (!budget.isSpent) {
    const age = budget.spent / budget.total;
    const floor = COOLING.step ** age;
    // One coordinate escapes a ripple, and all together follow a valley.
    const alone = uniform() < 0.5 ? Math.floor(uniform() * budget.size) : -1;
    const length = floor * ((1 + 1 / floor) ** uniform() - 1);
    const trial = await budget.visit(
      here.point.map((u, j) => {
        if (alone >= 0 && j !== alone) return u;
        return 1 - Math.abs(1 - Math.abs(u + length * (2 * uniform() - 1)));
      }),
    );
    const temperature = heat * COOLING.temperature ** age;
    if (trial.value <= here.value - temperature * Math.log(uniform())) here = trial;
  }
  return budget.result(false);
}
