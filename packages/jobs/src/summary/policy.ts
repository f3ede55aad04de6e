import type { ControlledProcess, Estimate, Method } from '@kolmo/control';
import type { ValuedPolicy } from '../solve/policy.js';
import { withError, count, percent, significant, toError } from './format.js';
import { someSteps } from './picks.js';
import { warningSection, type Facts, type Grid, type Section } from './section.js';

const METHOD_NAMES: Readonly<Record<Method['type'], string>> = {
  direct: 'Policy network',
  'actor-critic': 'Actor-critic',
  bellman: 'Bellman regression',
  'fitted-q': 'Fitted Q iteration',
};
const MOST_CONTROLS = 8;
const MOST_DATES = 6;

export const amountName = ({ goal }: ControlledProcess): string => (goal === 'maximise' ? 'reward' : 'cost');

function measureName(process: ControlledProcess): string {
  const [{ risk }, amount] = [process, amountName(process)];
  if (risk?.type === 'cvar') return `mean ${amount} in the worst ${percent(1 - risk.level)} of paths`;
  if (risk?.type === 'entropic') return `certainty equivalent of the ${amount}`;
  return `mean ${amount}${risk?.type === 'mean-variance' ? ', with a charge for its variance' : ''}`;
}

export function policyFacts(process: ControlledProcess, found: ValuedPolicy): Facts {
  const { baseline, method, gains, scenarios, outcomes, runtime } = found;
  const fact = (
    label: string,
    { value, standardError }: Estimate,
    meaning: string,
  ): Facts['facts'][number] => [
    label,
    toError(value, standardError),
    `${meaning}; standard error ${significant(standardError, 2)}`,
  ];
  const compared = baseline
    ? [
        fact(gains ? 'Common policy' : 'Baseline', baseline, 'on the same paths'),
        fact(
          'Advantage',
          baseline.advantage,
          gains ? 'of leaving it, 0 at an equilibrium' : 'positive if the policy is better',
        ),
      ]
    : [];
  return {
    title: 'The policy on fresh paths',
    facts: [
      fact('Value', found, `${measureName(process)}${scenarios ? ', in the worst scenario' : ''}`),
      ...compared,
      [
        'Method',
        method ? METHOD_NAMES[method] : 'Saved policy',
        `${count(outcomes.length)} paths, on ${runtime.device}`,
      ],
    ],
  };
}

export function policyTables(process: ControlledProcess, { controls, scenarios }: ValuedPolicy): Grid[] {
  const shown = Object.entries(controls).slice(0, MOST_CONTROLS);
  const means: Grid = {
    title: 'Mean controls',
    header: ['Time', ...shown.map(([name]) => name)],
    textColumns: [],
    rows: someSteps(process.steps, MOST_DATES).map((k) => [
      significant((k * process.horizon) / process.steps, 4),
      ...shown.map(([, { mean }]) => significant(mean[k], 4)),
    ]),
  };
  if (!scenarios) return [means];
  const rows = scenarios.map((estimate, i) => [
    Object.entries(process.scenarios![i])
      .map(([name, value]) => `${name} = ${String(value)}`)
      .join(', ') || 'As given',
    withError(estimate),
  ]);
  return [means, { title: 'Scenarios', header: ['Parameters', 'Value'], textColumns: [0], rows }];
}

export const describePolicy = (process: ControlledProcess, found: ValuedPolicy): Section[] => [
  policyFacts(process, found),
  ...policyTables(process, found),
  ...warningSection(found.warnings),
];
