// Moves the numbers of tiny jobs to the edges of their ranges, so that most cases run to the end of their report.
import { exampleText } from '../examples.js';
import { briefly, isChosen, RUNNERS } from '../job-runners.js';
import { isContainer, setAt, valueAt } from '../mutations.js';
import { TINY_JOBS } from '../tiny-jobs.js';
import { TINY_STUDIES } from '../tiny-studies.js';

const RUNNING_MILLISECONDS = 10_000;
const JOBS = [...TINY_JOBS, ...TINY_STUDIES].filter(([kind]) => isChosen(kind));

const numbersIn = (value, path = []) =>
  isContainer(value)
    ? Object.entries(value).flatMap(([key, inner]) => numbersIn(inner, [...path, key]))
    : typeof value === 'number'
      ? [path]
      : [];

const isCount = (path) =>
  /^(method|design)\b(?!.*(rate|tolerance))|steps|[tT]imes$|paths|count|seeds|rights|rebalances|dimension|fixings|observations/.test(
    path.join('.'),
  );

function edgeOf(chance, path, old) {
  if (isCount(path)) return chance.pick([1, 2, 3, old + 1]);
  if (/correlation|rho/.test(path.join())) return chance.pick([1, -1, 0, 0.999999]);
  return chance.pick([0, 0, 0, 1e-12, 1e-6, 1, 0.999999, -old, old / 10, old * 10]);
}

export function caseOf(chance) {
  const at = chance.below(JOBS.length);
  const [kind, example, fields] = JOBS[at];
  const job = { ...(example && JSON.parse(exampleText(`${example}.json`))), ...fields };
  // Through text, so that no two places share a list.
  const changed = JSON.parse(JSON.stringify(job));
  const places = numbersIn(changed);
  const changes = Array.from({ length: chance.pick([1, 1, 2, 3]) }, () => {
    const path = chance.pick(places);
    return setAt(changed, path, edgeOf(chance, path, valueAt(changed, path)));
  });
  return {
    input: `tiny job ${at}, ${kind} ${example ?? ''}: ${changes.join(', ')}`,
    run: () => briefly(RUNNERS[kind], JSON.stringify(changed), RUNNING_MILLISECONDS),
  };
}
