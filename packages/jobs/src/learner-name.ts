import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';

const SHORT_NAMES = new Map([
  ['gp', 'gaussian-process'],
  ['knn', 'nearest-neighbours'],
]);

/** The one of `known` that a user means. */
export function learnerName(given: string, known: readonly string[], field: string): string {
  const name = SHORT_NAMES.get(given) ?? given;
  if (known.includes(name)) return name;
  const fault = `There is no learner ${quote(name)}. ${didYouMean(name, known)}`;
  throw new InputError(`${fault.trim()} The learners are ${known.join(', ')}.`, { field });
}
