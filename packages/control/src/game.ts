// Symmetric games by fictitious play: one player answers the others' last behaviour, and they all adopt the answer.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { validate } from '@kolmo/market';
import { initialWeights } from '@kolmo/nn';
import { RUN_SETTINGS, type Estimate } from './evaluate.js';
import { Policy } from './policy.js';
import { processSchema, signOf, type ControlledProcess } from './process.js';
import { MEAN, thinTail } from './risk.js';
import { networkFor, NetworkRule } from './rules/network.js';
import { solveControl, type Method, type Solution, type SolveOptions } from './solve.js';
import { View } from './view.js';

export interface GameOptions extends Omit<SolveOptions, 'baseline' | 'start' | 'method'> {
  readonly method?: Extract<Method, { type: 'direct' | 'actor-critic' }> | undefined;
  /** The name by which the formulas call the other players' policy on their observations. */
  readonly rival?: string | undefined;
  /** For a mean field: parameters that stand for a state's mean at each date, as in `{ m: 'x' }`. Read them as `m[k]`. */
  readonly means?: Readonly<Record<string, string>> | undefined;
  /** Default 4. All but the last have a quarter of the iterations. */
  readonly rounds?: number | undefined;
}

export interface Equilibrium extends Solution {
  /** What the player gained in each round by leaving the common policy. It is 0 at an equilibrium. */
  readonly gains: readonly Estimate[];
  /** The process that the last round solved, with the rival and the means that it assumed. */
  readonly process: ControlledProcess;
  /** The largest distance of an assumed mean from the one that resulted. */
  readonly meanGap: number;
}

const ROUND_PATHS = 8192;

/** It picks the middle of each range. */
function neutralPolicy(view: View): Policy {
  const parts = { actor: networkFor(view, view.controls.size, { hidden: [] }) };
  const zeros = view.observations.labels.map(() => 0);
  return new Policy(
    view,
    new NetworkRule(view, { parts, weights: initialWeights(parts) }, { centres: zeros, scales: zeros }),
  );
}

function firstGuesses(
  game: ControlledProcess,
  view: View,
  means: Readonly<Record<string, string>>,
): Record<string, number[]> {
  const guesses = Object.entries(means).map(([name, state]) => {
    if (!view.state.labels.includes(state))
      refuse(`means.${name}`, `must name one number of the state, got ${quote(state)}`);
    const guess = game.parameters?.[name];
    if (typeof guess === 'number') return [name, Array<number>(game.steps + 1).fill(guess)];
    if (guess?.length === game.steps + 1) return [name, [...guess]];
    return refuse(
      `parameters.${name}`,
      `must be a first guess: one number, or ${game.steps + 1} for the dates`,
    );
  });
  return Object.fromEntries(guesses) as Record<string, number[]>;
}

/** `game` is the problem of one player. */
export async function solveGame(game: ControlledProcess, options: GameOptions): Promise<Equilibrium> {
  checkSettings('solveGame', options, ['rival', 'means', 'rounds', 'method', 'onProgress', ...RUN_SETTINGS]);
  const {
    rival,
    means = {},
    rounds = 4,
    method = { type: 'direct' },
    onProgress,
    seed = 1,
    ...rest
  } = options;
  wholeNumber('rounds', rounds, 2, 1000);
  if (!rival && Object.keys(means).length === 0)
    refuse('rival', 'or means must be given, or nobody else plays');
  const { steps, horizon, state, controls, noise, parameters } = validate(processSchema, game);
  const flows = firstGuesses(game, new View({ steps, horizon, state, controls, noise, parameters }), means);
  const { iterations = 1000 } = method;
  const gains: Estimate[] = [];
  let start: Policy | undefined;
  for (let round = 1; ; round++) {
    const isLast = round === rounds;
    const believed = { ...game, parameters: { ...parameters, ...structuredClone(flows) } };
    const common = start ?? neutralPolicy(new View(believed));
    const process = rival ? { ...believed, policies: { ...game.policies, [rival]: common } } : believed;
    const solution = await solveControl(process, {
      ...rest,
      ...(!isLast && { paths: ROUND_PATHS }),
      method: { ...method, iterations: isLast ? iterations : Math.ceil(iterations / 4) },
      seed: seed + rounds - round,
      start,
      baseline: common,
      onProgress: (fraction) => onProgress?.((round - 1 + fraction) / rounds),
    });
    gains.push(solution.baseline!.advantage);
    let meanGap = 0;
    for (const [name, flow] of Object.entries(flows)) {
      solution.states[means[name]].mean.forEach((found, k) => {
        meanGap = Math.max(meanGap, Math.abs(found - flow[k]));
        // An average over the rounds in which round n weighs n, so that poor early answers fade.
        flow[k] += (2 * (found - flow[k])) / (round + 1);
      });
    }
    if (isLast) return withVerdict({ ...solution, gains, process, meanGap }, Object.values(means));
    start = solution.policy;
  }
}

function withVerdict(found: Equilibrium, averaged: readonly string[]): Equilibrium {
  const gain = found.gains.at(-1)!;
  const sizes = averaged.flatMap((name) => [
    ...found.states[name].mean.map(Math.abs),
    ...found.states[name].deviation,
  ]);
  const isMoving =
    gain.value > 3 * gain.standardError + 0.005 * Math.max(Math.abs(found.value), found.deviation) ||
    found.meanGap > 0.05 * Math.max(0, ...sizes);
  // A warm start leaves so little to gain that the solver's own signs mean nothing.
  const warnings = isMoving ? ['Play had not settled by the last round. Raise the rounds.'] : [];
  const costs = found.outcomes.map((outcome) => signOf(found.process) * outcome);
  warnings.push(...thinTail(found.process.risk ?? MEAN, costs));
  return { ...found, warnings, converged: !isMoving };
}
