import type { LearnResult } from '../learn/learn.js';
import { describePoint } from '../learn/warnings.js';
import { fitFacts, leftOutGrid } from './chain.js';
import { count, duration, percent, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, notesSection, type Section, warningSection } from './section.js';

export function trainingFacts({ product, box, training, seed, runtime }: LearnResult): Facts {
  const { nodes, paths, steps } = training;
  const range = (input: keyof typeof box): string => box[input].join(' to ');
  return {
    title: `Surrogate: ${describeProduct(product)}`,
    facts: [
      ['spot', range('spot'), `${nodes.spot} Chebyshev nodes`],
      ['volatility', range('volatility'), `${nodes.volatility} nodes; the square root of v0`],
      ['maturity', range('maturity'), `${nodes.maturity} nodes; years`],
      ['Simulation', `${count(paths)} paths`, `${count(steps)} steps, seed ${seed}, on ${runtime.device}`],
    ],
  };
}

export const ofSpot = (error: number, { calibration }: LearnResult): string =>
  `${percent(error / calibration.market.spot, 2)} of spot`;

export const speedupOf = ({ speedup }: LearnResult): string =>
  `${speedup < 100 ? significant(speedup, 2) : count(Number(speedup.toPrecision(2)))}×`;

export function validationFacts(result: LearnResult): Facts {
  const { today, validation, speed } = result;
  const { maxError, rmse, tolerance, withinTolerance, labelNoise, worst, points, paths, steps } = validation;
  const error = (label: string, size: number, remark = ''): Facts['facts'][number] => [
    label,
    significant(size, 3),
    ofSpot(size, result) + remark,
  ];
  const simulation = `${count(speed.simulationPaths)} paths of ${count(speed.simulationSteps)} steps`;
  return {
    title: 'Price, error and speed',
    facts: [
      ['Price today', toError(today.price, maxError), `at ${describePoint(today)}`],
      ['Held-out points', count(points), `from fresh seeds, ${count(paths)} paths of ${count(steps)} steps`],
      error('Largest error', maxError, `, at ${describePoint(worst.point)}`),
      error('Target', tolerance, withinTolerance ? ': met' : ': MISSED'),
      error('RMSE', rmse, `; the held-out prices' own noise is ${significant(labelNoise?.rms ?? 0, 2)}`),
      [
        'One simulation',
        duration(speed.simulationSeconds),
        `to a standard error equal to that RMSE: ${simulation}`,
      ],
      ['One prediction', duration(speed.predictionSeconds)],
      ['Speedup', speedupOf(result), 'with one thread for each'],
    ],
  };
}

export function describeLearning(result: LearnResult): Section[] {
  const { calibration, notes, warnings } = result;
  return [
    ...leftOutGrid(calibration.rejected),
    ...notesSection([...calibration.notes, ...notes]),
    fitFacts(calibration),
    trainingFacts(result),
    validationFacts(result),
    ...warningSection(warnings),
  ];
}
