// The simplex method, with Gao and Han's (2012) coefficients, which keep it from stalling in many dimensions.
import { type BoxMinimum, type BoxOptions, type BoxProblem, Budget, type Trial } from './budget.js';

/** Of the box. */
const FIRST_EDGE = 0.15;

/** Runs until the simplex around `from` has shrunk to a point, or the budget is spent. */
async function descend(budget: Budget, from: Trial): Promise<boolean> {
  const { size } = budget;
  const n = Math.max(size, 2);
  const [expansion, contraction, shrinkage] = [1 + 2 / n, 0.75 - 0.5 / n, 1 - 1 / n];
  const simplex = [from];
  for (const [j, u] of from.point.entries())
    simplex.push(await budget.visit(from.point.with(j, u + (u > 0.5 ? -FIRST_EDGE : FIRST_EDGE))));

  while (!budget.isSpent) {
    simplex.sort((a, b) => a.value - b.value || 0);
    if (budget.haveMet(simplex)) return true;
    const [best, worst] = [simplex[0], simplex[size]];
    const others = simplex.slice(0, size);
    const centre = best.point.map((_, j) => others.reduce((total, { point }) => total + point[j], 0) / size);
    const beyond = (length: number): Promise<Trial> =>
      budget.visit(centre.map((u, j) => u + length * (u - worst.point[j])));

    let next = await beyond(1);
    if (next.value < best.value) {
      const further = await beyond(expansion);
      if (further.value < next.value) next = further;
    } else if (next.value >= others.at(-1)!.value) {
      const bar = Math.min(next.value, worst.value);
      next = await beyond(next.value < worst.value ? contraction : -contraction);
      if (next.value >= bar) {
        for (let k = 1; k <= size; k++)
          simplex[k] = await budget.visit(
            best.point.map((u, j) => u + shrinkage * (simplex[k].point[j] - u)),
          );
        continue;
      }
    }
    simplex[size] = next;
  }
  return false;
}

/** A local minimum within a box, from values alone. */
export async function nelderMead(problem: BoxProblem, options: BoxOptions = {}): Promise<BoxMinimum> {
  const budget = new Budget(problem, options);
  await budget.visit(budget.start);
  // A simplex can flatten against a bound, so only a fresh one that ends where it began proves a minimum.
  for (;;) {
    const from = budget.best;
    if (!(await descend(budget, from))) return budget.result(false);
    if (budget.haveMet([from, budget.best])) return budget.result(true);
  }
}
