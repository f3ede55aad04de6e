import type { Solution } from '@kolmo/stopping';
import { count, significant, toError } from './format.js';
import type { Facts } from './section.js';

type Bounds = Partial<Omit<Solution, 'runtime'>>;

export function boundFacts({
  lower,
  lowerError,
  upper,
  upperError,
  interval,
  outerPaths,
  innerPaths,
  ...result
}: Bounds): Facts['facts'] {
  const shown = (value: number): string => toError(value, result.standardError);
  const nested = outerPaths
    ? `; by duality, on ${count(outerPaths)} paths with ${count(innerPaths!)} inner ones`
    : '';
  const [own, dual] = ['; what the policy earns on fresh paths', nested];
  const isPaying = result.policy?.problem.sense === 'min';
  const bound = (label: string, value?: number, error = 0, how = ''): Facts['facts'] =>
    value === undefined ? [] : [[label, shown(value), `standard error ${significant(error, 2)}${how}`]];
  return [
    ...bound('Lower bound', lower, lowerError, isPaying ? dual : own),
    ...bound('Upper bound', upper, upperError, isPaying ? own : dual),
    ...(interval
      ? [['Interval', interval.map(shown).join(' to '), 'holds the value with 95% confidence'] as const]
      : []),
  ];
}
