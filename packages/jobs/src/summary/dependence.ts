import type { DependenceResult } from '../dependence.js';
import { count, counted, percent, significant } from './format.js';
import { grid, notesSection, type Section } from './section.js';

export const MEASURE_TITLES = {
  pearson: "Pearson's correlation",
  spearman: "Spearman's correlation",
  dcor: 'Distance correlation',
  ace: 'R² of alternating conditional expectations',
  rdc: 'Randomized dependence coefficient',
  mic: 'Maximal information coefficient',
  mice: 'MICe',
  tice: 'TICe',
  gmic: 'Generalised mean information coefficient',
  mid: 'Mutual information dimension',
  ric: 'Randomized information coefficient',
};

const chance = (value: number | undefined): string => (value === undefined ? 'none' : significant(value, 2));

export function describeDependence(result: DependenceResult): Section[] {
  const [measure, y] = [MEASURE_TITLES[result.measure], result.y.join(', ')];
  if ('features' in result) {
    const { features, falseDiscoveryRate } = result;
    const found = features.filter(({ isDiscovery }) => isDiscovery).length;
    return [
      {
        title: `What ${y} depends on`,
        facts: [
          ['Measure', measure],
          ['Rows', count(result.rows)],
          [
            'Discoveries',
            `${found} of ${features.length}`,
            `at a false-discovery rate of ${percent(falseDiscoveryRate)}`,
          ],
        ],
      },
      grid({
        title: 'Columns, the strongest first',
        header: ['Column', 'Value', 'p-value', 'q-value', 'Discovery'],
        textColumns: [0, 4],
        rows: features.map((each) => [
          each.name,
          significant(each.value, 4),
          chance(each.pValue),
          chance(each.qValue),
          each.isDiscovery ? 'yes' : 'no',
        ]),
      }),
      ...notesSection([
        ...result.notes,
        ...features.flatMap(({ name, reason }) => (reason ? [`${name}: ${reason}`] : [])),
      ]),
    ];
  }
  const { value, pValue, draws, rearrangement, reason, details } = result;
  const others = Object.entries(details).filter(([name]) => name !== result.measure);
  return [
    {
      title: `${y} against ${result.x.join(', ')}`,
      facts: [
        [measure, significant(value)],
        ['p-value', chance(pValue), draws > 0 ? `from ${counted(draws, rearrangement)} of the rows` : ''],
        ...others.map(([name, figure]) => [name, significant(figure)] as const),
        ['Rows', count(result.rows)],
      ],
    },
    ...notesSection([...result.notes, ...(reason ? [reason] : [])]),
  ];
}
