// The page as Markdown. It depends on the sections and the results alone.
import { table } from '../tables.js';
import type { Results } from './results.js';
import type { Entry, Read, Section, Target } from './section.js';

const INTRODUCTION = `<!-- Written by \`pnpm bench\` from apps/bench/results.jsonl and apps/bench/src/page. Edit those. -->

# Benchmarks

\`pnpm bench\` measures everything here and writes this page. [The benchmark program](../apps/bench/README.md) defines the cases and
peers. Each section names its machine, which should be idle.

Kolmo and its peers run back to back, each in a new process with an empty code cache. A time is the median of three runs after a first
one, or of fewer once they have taken 3 s. "Compiling" is what the first run took in addition. A case without peers whose first run
takes over 5 s runs only once, so its time includes compiling. Times vary by about 5% between runs, and those under 10 ms by much more.`;

type Outcome = 'met' | 'missed' | 'failed' | 'not measured';

interface Verdict {
  readonly target: Target;
  readonly outcome: Outcome;
  readonly measured?: string;
  /** Which of several figures missed, if not all did. */
  readonly where?: string;
}

function verdictOn(target: Target, results: Results): Verdict {
  const found = target.of.map(({ name }) => results.get(name));
  if (found.some((result) => result?.failure)) return { target, outcome: 'failed' };
  if (found.includes(undefined)) return { target, outcome: 'not measured' };
  const figure = target.figure(...found.map((result) => result!.figures));
  const figures = Object.entries(figure !== null && typeof figure === 'object' ? figure : { '': figure });
  // JSON turns NaN into null, which would pass for 0.
  if (!figures.every(([, value]) => Number.isFinite(value))) return { target, outcome: 'failed' };
  const missed = figures.filter(([, x]) => ('atLeast' in target ? x < target.atLeast : x > target.atMost));
  const isPartly = missed.length > 0 && missed.length < figures.length;
  return {
    target,
    outcome: missed.length > 0 ? 'missed' : 'met',
    measured: figures.map(([name, value]) => `${name} ${target.show(value)}`.trim()).join(', '),
    ...(isPartly && { where: missed.map(([name]) => name).join(', ') }),
  };
}

function targetRow({ target, outcome, measured = '', where }: Verdict): string[] {
  const bound = 'atLeast' in target ? `≥ ${target.show(target.atLeast)}` : `≤ ${target.show(target.atMost)}`;
  const result = where ? `${outcome}: ${where}` : outcome;
  return [target.claim, bound, measured, outcome === 'met' ? result : `**${result}**`];
}

/** Targets that miss for one reason share its line. */
function causesOf(verdicts: readonly Verdict[]): string[] {
  const missed = verdicts.flatMap(({ target, outcome }) =>
    outcome === 'missed' && target.cause ? target : [],
  );
  const lines = [...new Set(missed.map(({ cause }) => cause))].map((cause) => {
    const claims = missed.filter((each) => each.cause === cause).map(({ claim }) => claim);
    return `- **${claims.join('; ')}.** ${cause}`;
  });
  return lines.length > 0 ? ['### Why targets are missed', lines.join('\n')] : [];
}

function targetsPart(sections: readonly Section[], results: Results): string[] {
  const verdicts = sections.flatMap(({ targets }) => targets.map((each) => verdictOn(each, results)));
  const tally = (['met', 'missed', 'failed', 'not measured'] as const).flatMap((name) => {
    const { length } = verdicts.filter(({ outcome }) => outcome === name);
    return length > 0 ? `${length} ${name}` : [];
  });
  return [
    '## Targets',
    `Of ${verdicts.length} targets: ${tally.join(', ')}. A target with a figure for each device counts as missed if either misses.`,
    table(['Claim', 'Target', 'Measured', 'Result'], verdicts.map(targetRow)),
    ...causesOf(verdicts),
  ];
}

/** Where and when each entry was measured, or why it has no figures. */
function provenance(entries: readonly Entry[], results: Results): string {
  const groups = new Map<string, string[]>();
  for (const { name, needs } of entries) {
    const result = results.get(name);
    let words = needs ? `Not measured, for want of ${needs.what}` : 'Not measured';
    if (result?.failure) words = `**Failed** (${result.failure})`;
    else if (result) words = `Measured on ${result.date} with ${result.machine}`;
    groups.set(words, [...(groups.get(words) ?? []), `\`${name}\``]);
  }
  if (groups.size === 1) return `${[...groups.keys()][0]}.`;
  return Array.from(groups, ([words, names]) => `- ${words}: ${names.join(', ')}.`).join('\n');
}

export function renderPage(sections: readonly Section[], results: Results): string {
  const read = (({ name }) => results.get(name)?.figures) as Read;
  const parts = sections.flatMap((section) =>
    [`## ${section.title}`, section.body(read), provenance(section.entries, results)].flat(),
  );
  return `${[INTRODUCTION, ...targetsPart(sections, results), ...parts].filter(Boolean).join('\n\n')}\n`;
}
