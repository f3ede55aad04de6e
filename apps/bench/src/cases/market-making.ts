// The market maker of Avellaneda and Stoikov (2008). Inventory is the only state, so a recursion values any quotes exactly.
import { solveControl, type ControlledProcess, type Policy, formulaPolicy } from '@kolmo/control';
import { type Case, trial } from '../case.js';

const [STEPS, SIGMA, INTENSITY, DECAY] = [200, 2, 140, 1.5];
const DT = 1 / STEPS;
const HALF_SPREAD = 'gamma * sigma^2 * (T - t) / 2 + log(1 + gamma / decay) / gamma';
const QUOTES = {
  bid: `${HALF_SPREAD} + q * gamma * sigma^2 * (T - t)`,
  ask: `${HALF_SPREAD} - q * gamma * sigma^2 * (T - t)`,
};

const marketMaker = (gamma: number): ControlledProcess => ({
  horizon: 1,
  steps: STEPS,
  parameters: { gamma, sigma: SIGMA, A: INTENSITY, decay: DECAY },
  state: { q: 0 },
  controls: { bid: { range: [-0.3, 1.7] }, ask: { range: [-0.3, 1.7] } },
  noise: { draws: { type: 'uniform', size: 3 } },
  define: {
    bought: 'draws[0] < A * exp(-decay * bid) * dt',
    sold: 'draws[1] < A * exp(-decay * ask) * dt',
    held: 'q + bought - sold',
  },
  next: { q: 'held' },
  goal: 'maximise',
  running: 'bought * bid + sold * ask + held * sigma * sqrt(dt) * sign(draws[2] - 0.5)',
  risk: { type: 'entropic', aversion: gamma },
});

/** The certainty equivalent, over every inventory that can be reached. */
async function exactValue(policy: Policy, gamma: number): Promise<number> {
  const fill = (distance: number): number => Math.min(INTENSITY * Math.exp(-DECAY * distance) * DT, 1);
  // Logarithms of the mean of exp(-gamma profit) from then on.
  let later = new Float64Array(2 * STEPS + 1);
  for (let k = STEPS - 1; k >= 0; k--) {
    const inventories = Float64Array.from({ length: 2 * k + 1 }, (_, i) => i - k);
    const quotes = await policy.decideBatch(k * DT, inventories);
    const ahead = later;
    later = inventories.map((q, i) => {
      const [bid, ask] = quotes.subarray(2 * i);
      const terms = [0, 1].flatMap((bought) =>
        [0, 1].map((sold) => {
          const chance = (bought ? fill(bid) : 1 - fill(bid)) * (sold ? fill(ask) : 1 - fill(ask));
          const exposure = Math.log(Math.cosh(gamma * (q + bought - sold) * SIGMA * Math.sqrt(DT)));
          return (
            Math.log(chance) - gamma * (bought * bid + sold * ask) + exposure + ahead[i + 1 + bought - sold]
          );
        }),
      );
      const largest = Math.max(...terms);
      return largest + Math.log(terms.reduce((total, term) => total + Math.exp(term - largest), 0));
    });
  }
  return -later[0] / gamma;
}

const marketMaking = (gamma: number): Case => ({
  summary: 'Learned quotes against those of Avellaneda and Stoikov',
  sizes: {},
  prepare: (_, options) =>
    trial(
      async () => {
        const process = marketMaker(gamma);
        const solution = await solveControl(process, { ...options, baseline: QUOTES, paths: 16_384 });
        const exact = await exactValue(solution.policy, gamma);
        return { solution, exact, baselineExact: await exactValue(formulaPolicy(process, QUOTES), gamma) };
      },
      ({ solution: { value, standardError, baseline, warnings, runtime }, ...exact }) => {
        const compared = {
          baseline: baseline!.value,
          baselineProfit: baseline!.mean,
          advantage: baseline!.advantage,
        };
        return { value, standardError, ...compared, ...exact, warnings, runtime };
      },
    ),
});

export const marketMakingCases: Readonly<Record<string, Case>> = Object.fromEntries(
  [0.01, 0.1, 1].map((gamma) => [`avellaneda-stoikov-gamma${gamma}`, marketMaking(gamma)]),
);
