import type { OutputCell } from '@kolmo/io/write';
import type { Adjustment, CounterpartyExposure, ProfilePoint } from '@kolmo/risk';
import type { ExposureJobResult } from '../exposure/exposure.js';
import { failureNotes } from './failures.js';
import { count, counted, percent, significant } from './format.js';
import { thinned } from './picks.js';
import { money } from './risk.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

const IN_TERMINAL = { counterparties: 20, profiles: 3, dates: 12 };
const LONGEST_NAME = 32;

function totalFacts({ cva, dva, trades, paths, complete }: ExposureJobResult): Facts {
  const fact = (label: string, found: Adjustment | undefined): Facts['facts'] =>
    found
      ? [
          [
            label,
            money(found.value),
            `standard error ${significant(found.standardError, 2)}; stand-ins add up to about ${significant(found.standInError, 2)}`,
          ],
        ]
      : [];
  const missing = complete ? 'give "credit" for it' : 'some trades failed';
  return {
    title: `Exposure of ${counted(trades, 'trade')}, on ${counted(paths, 'path')}`,
    facts: [...(cva ? fact('CVA', cva) : [['CVA', 'unknown', missing] as const]), ...fact('DVA', dva)],
  };
}

/** The largest first. */
export const ranked = ({ counterparties }: ExposureJobResult): CounterpartyExposure[] =>
  counterparties.toSorted(
    (a, b) => (b.cva?.value ?? b.peak.potentialExposure) - (a.cva?.value ?? a.peak.potentialExposure),
  );

function counterpartyGrid(result: ExposureJobResult, most: number): Grid {
  const { length } = result.counterparties;
  return grid({
    title: length > most ? `The ${most} largest of ${count(length)} counterparties` : 'Counterparties',
    header: [
      'name',
      'present value',
      'CVA',
      'DVA',
      'EPE',
      'effective EPE',
      `peak ${percent(result.confidence, 6)} PFE`,
      'in years',
    ],
    textColumns: [0],
    rows: ranked(result)
      .slice(0, most)
      .map((one) => [
        one.name.slice(0, LONGEST_NAME),
        ...[
          one.presentValue,
          one.cva?.value,
          one.dva?.value,
          one.expectedPositiveExposure,
          one.effectivePositiveExposure,
          one.peak.potentialExposure,
        ].map((value) => (value === undefined ? '' : money(value))),
        significant(one.peak.time, 3),
      ]),
  });
}

const profileGrid = ({ name, profile }: CounterpartyExposure, confidence: number): Grid => ({
  title: `Exposure to ${name.slice(0, LONGEST_NAME)}`,
  header: ['years', 'expected', 'standard error', `${percent(confidence, 6)} potential`, 'expected negative'],
  textColumns: [],
  rows: thinned(profile, IN_TERMINAL.dates).map((point) => [
    significant(point.time, 3),
    ...[
      point.expectedExposure,
      Number(point.standardError.toPrecision(2)),
      point.potentialExposure,
      point.expectedNegativeExposure,
    ].map(money),
  ]),
});

export function exposureOverview(
  result: ExposureJobResult,
  most: number,
): Record<'main' | 'notes' | 'warnings', Section[]> {
  return {
    main: [totalFacts(result), ...(result.counterparties.length > 0 ? [counterpartyGrid(result, most)] : [])],
    notes: notesSection(result.notes),
    warnings: warningSection(failureNotes(result.failures, most)),
  };
}

export function describeExposure(result: ExposureJobResult): Section[] {
  const { main, notes, warnings } = exposureOverview(result, IN_TERMINAL.counterparties);
  const profiles = ranked(result)
    .slice(0, IN_TERMINAL.profiles)
    .map((one) => profileGrid(one, result.confidence));
  return [...notes, ...profiles, ...main.reverse(), ...warnings];
}

const COLUMNS = [
  'time',
  'expectedExposure',
  'standardError',
  'discountedExposure',
  'expectedNegativeExposure',
  'potentialExposure',
  'standInError',
] satisfies (keyof ProfilePoint)[];

/** A row for each counterparty and date, ready for `@kolmo/io/write`. */
export function profileTable({ counterparties }: ExposureJobResult): Map<string, OutputCell[]> {
  const rows = counterparties.flatMap(({ name, profile }) =>
    profile.map((point) => ({ counterparty: name, ...point })),
  );
  return new Map((['counterparty', ...COLUMNS] as const).map((name) => [name, rows.map((row) => row[name])]));
}
