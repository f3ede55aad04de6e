import { refuse } from '@kolmo/kernel/errors';
import { LIMITS } from '@kolmo/sde';
import { type Learner, learnerOf } from '@kolmo/surrogates';
import * as z from 'zod';
import { isWithin, type Accuracy } from '../accuracy.js';
import { networkFields, toleranceField } from '../settings.js';
import type { Approximation } from '../solution.js';
import type { Labeller } from './labels.js';
import { approximator, type Fit } from './model.js';
import { drawsFor, layered, leveller, networkTrainer, paperPreset, scheduleOf } from './network.js';
import { withNetwork } from './network.js';
import { bendsAlongAxes, fitQuadratic } from './quadratic.js';
import { MOST_VALUES, regress } from './regression.js';
import type { Trial } from './trial.js';

const common = {
  tolerance: toleranceField,
  timeSteps: z.int().min(1).max(LIMITS.steps).optional(),
  antithetic: z.boolean().optional(),
  extrapolate: z.boolean().optional(),
  derivatives: z.boolean().optional(),
};
const learnerSchema = z.custom<string | Learner>(
  (given) => typeof given === 'string' || typeof (given as Learner | null)?.fit === 'function',
  'must be a learner or the name of one',
);

export const methodSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('auto'), ...common, ...networkFields }),
  z.strictObject({ type: z.literal('quadratic'), ...common }),
  z.strictObject({ type: z.literal('network'), ...common, ...networkFields }),
  z.strictObject({
    type: z.literal('paper'),
    ...common,
    steps: networkFields.steps,
    batch: networkFields.batch,
  }),
  z.strictObject({
    type: z.literal('regression'),
    ...common,
    learner: learnerSchema,
    settings: z.record(z.string(), z.unknown()).optional(),
    points: z.int().min(2).max(MOST_VALUES).optional(),
    paths: z.int().min(1).max(LIMITS.paths).optional(),
  }),
]);
export type KolmogorovMethod = z.infer<typeof methodSchema>;
type Method<Type> = Extract<KolmogorovMethod, { type: Type }>;

export interface Candidate {
  readonly name: string;
  readonly approximation: Approximation;
  readonly accuracy: Accuracy;
}

type Fitter = (labeller: Labeller, trial: Trial) => Promise<Candidate>;

export const PAPER_LABELS = { antithetic: false, extrapolate: false, derivatives: false } as const;
/** The steps of each round of training. The second runs if the first misses the tolerance. */
const ROUNDS = [2000, 8000];

function candidate(name: string, fit: Fit, { equation }: Labeller, trial: Trial): Candidate {
  const approximation = approximator(equation.box.size, fit)(fit);
  return { name, approximation, accuracy: trial.record(name, approximation) };
}

/** More training could not show in the check. */
const isDone = ({ accuracy }: Candidate, { tolerance }: Trial): boolean =>
  isWithin(accuracy, tolerance) || accuracy.netL2 <= accuracy.noise / 2;

const isDoneEverywhere = (found: Candidate, trial: Trial): boolean =>
  isDone(found, trial) && trial.atLandmarks(found.approximation) <= 1;

/** The one with less error over the box. Of two that are both good enough there, a miss at a corner decides. */
function better(a: Candidate, b: Candidate, trial: Trial): Candidate {
  const [first, second] = [a, b].map(({ approximation }) => Math.max(trial.atLandmarks(approximation), 1));
  if (isDone(a, trial) && isDone(b, trial) && first !== second) return first < second ? a : b;
  return a.accuracy.relativeL2 <= b.accuracy.relativeL2 ? a : b;
}

async function trainInRounds(
  name: string,
  start: Fit,
  { type, steps, batch = 512, rate = 0.01 }: Method<'auto' | 'network'>,
  labeller: Labeller,
  trial: Trial,
): Promise<Candidate> {
  const draws = drawsFor(labeller, start.network!.parts.u);
  const [train, level] = [
    networkTrainer(labeller, start, { draws, isUniform: type === 'network' }, trial),
    leveller(labeller, start, draws, trial),
  ];
  let [fit, best]: [Fit, Candidate?] = [start];
  for (const [round, length] of (steps ? [steps] : ROUNDS).entries()) {
    fit = await train(fit, { name, steps: length, batch, rate: scheduleOf(rate / 2 ** round) });
    fit = await level(fit, Math.min(Math.ceil((length * batch) / 2), 2 ** 29));
    const latest = candidate(name, fit, labeller, trial);
    best = best ? better(best, latest, trial) : latest;
    if ((type === 'network' ? isDone : isDoneEverywhere)(best, trial)) break;
  }
  return best!;
}

function byEvidence(method: Method<'auto'>): Fitter {
  return async (labeller, trial) => {
    const base = await fitQuadratic(labeller, trial);
    const quadratic = candidate('quadratic', base, labeller, trial);
    if (isDoneEverywhere(quadratic, trial)) return quadratic;
    const { hidden = [48, 48, 48], activation = 'silu' } = method;
    const { box, forward } = labeller.equation;
    // Squares that the solution does not need would mislead the network at the corners, where all are at their largest.
    const u = layered((bendsAlongAxes(base, forward.dimension) ? 2 : 1) * box.size, hidden, activation);
    const start = withNetwork(labeller, base, u, quadratic.accuracy.rmse / labeller.spread);
    return better(
      quadratic,
      await trainInRounds('quadratic and network', start, method, labeller, trial),
      trial,
    );
  };
}

function byNetwork(method: Method<'network'>): Fitter {
  return (labeller, trial) => {
    const { level, spread, equation } = labeller;
    const { size } = equation.box;
    const { hidden = size > 24 ? [2 * size, 16] : [48, 48, 48], activation = 'silu' } = method;
    const base = { level, spread, constant: 0 };
    const gain = candidate('network', base, labeller, trial).accuracy.rmse / spread;
    const start = withNetwork(labeller, base, layered(size, hidden, activation), gain);
    return trainInRounds('network', start, method, labeller, trial);
  };
}

function byPaper({ steps = 750_000, batch = 8192 }: Method<'paper'>): Fitter {
  return async (labeller, trial) => {
    const { fit, rate } = paperPreset(labeller, steps);
    const trained = await networkTrainer(
      labeller,
      fit,
      { draws: 1, isUniform: true },
      trial,
    )(fit, { name: 'network', steps, batch, rate });
    return candidate('network', trained, labeller, trial);
  };
}

function byLearner(method: Method<'regression'>): Fitter {
  const { learner: given, settings } = method;
  if (settings && typeof given !== 'string')
    refuse('method.settings', 'go with the name of a learner, not with a learner');
  const learner = learnerOf(
    typeof given === 'string' ? { ...settings, type: given } : given,
    'method.learner',
  );
  const name = typeof given === 'string' ? given : given.kind.name;
  return async (labeller, trial) => {
    const approximation = await regress(labeller, learner, method, trial);
    return { name, approximation, accuracy: trial.record(name, approximation) };
  };
}

/** Faults in the settings surface here, before any work. */
export function fitterOf(method: KolmogorovMethod): Fitter {
  switch (method.type) {
    case 'auto':
      return byEvidence(method);
    case 'network':
      return byNetwork(method);
    case 'paper':
      return byPaper(method);
    case 'regression':
      return byLearner(method);
    default:
      return async (labeller, trial) =>
        candidate('quadratic', await fitQuadratic(labeller, trial), labeller, trial);
  }
}
