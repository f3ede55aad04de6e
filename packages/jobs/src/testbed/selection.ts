// Which problems and which contenders a request names.
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { type LearnerChoice, learnerOf, LEARNERS } from '@kolmo/surrogates';
import { learnerName } from '../learner-name.js';
import { bsde } from './groups/bsde.js';
import { stopping, switching } from './groups/decisions.js';
import { kolmogorov } from './groups/kolmogorov.js';
import { surrogates } from './groups/surrogates.js';
import type { Contender, Described, Group, Problem } from './problem.js';

const GROUPS = [stopping, switching, bsde, kolmogorov, surrogates];

export interface Chosen {
  readonly group: Group;
  readonly problem: Problem;
}

const ALL = GROUPS.flatMap((group) => group.problems.map((problem): Chosen => ({ group, problem })));

const isCore = ({ group, problem }: Chosen): boolean => group.core.includes(problem.id);

function fits(id: string, pattern: string): boolean {
  const [first, ...parts] = pattern.split('*');
  if (parts.length === 0) return id === pattern || id.startsWith(`${pattern}/`);
  const last = parts.pop()!;
  let at = id.startsWith(first) ? first.length : Infinity;
  for (const part of parts) at = id.includes(part, at) ? id.indexOf(part, at) + part.length : Infinity;
  return id.slice(at).endsWith(last) && at <= id.length;
}

function named(name: string, isWhole: boolean): Chosen[] {
  const found = ALL.filter((each) =>
    each.group.name === name ? isWhole || isCore(each) : fits(each.problem.id, name),
  );
  if (found.length > 0) return found;
  const groups = GROUPS.map((group) => group.name);
  const advice =
    didYouMean(name, [...groups, ...ALL.map(({ problem }) => problem.id)]) ||
    `The groups are ${groups.join(', ')}, and the list has their problems.`;
  throw new InputError(`There is no problem or group ${quote(name)}. ${advice}`, { field: 'problems' });
}

/** No names mean every group. A group's name means its core problems, unless `isWhole`. */
export function chosenProblems(names: readonly string[], isWhole: boolean): Chosen[] {
  const wanted = names.length > 0 ? names : GROUPS.map(({ name }) => name);
  return [...new Set(wanted.flatMap((name) => named(name, isWhole)))];
}

export interface Listed extends Described {
  readonly problem: string;
  readonly group: string;
  /** Whether its group's name selects it. */
  readonly isCore: boolean;
}

/** All problems, or all that these groups, names and patterns cover. */
export const listProblems = (names: readonly string[] = []): Listed[] =>
  chosenProblems(names, true).map((chosen) => {
    const { id, summary, source } = chosen.problem;
    return { problem: id, group: chosen.group.name, isCore: isCore(chosen), summary, source };
  });

const METHODS = [...new Set(GROUPS.flatMap((group) => group.methods))];

export function contenderOf(choice: LearnerChoice): Contender {
  const learners = Object.keys(LEARNERS);
  if (typeof choice !== 'string') {
    const { type } = (choice ?? {}) as { type?: unknown };
    const isNamed = typeof type === 'string' && !('fit' in choice);
    const full = isNamed ? { ...choice, type: learnerName(type, learners, 'learners') } : choice;
    return { learner: learnerOf(full, 'learners') };
  }
  const name = learnerName(choice, ['default', ...learners, ...METHODS], 'learners');
  if (learners.includes(name)) return { learner: learnerOf(name, 'learners') };
  return name === 'default' ? {} : { method: name };
}
