// How a learned inverse did, on one day or on many.
import { mean } from '@kolmo/math/mean';
import type { CalibrateFileResult } from '../calibrate/calibrate.js';
import { count, counted } from './format.js';
import { type Section, warningSection } from './section.js';
import { volatilityUnit } from './volatility-unit.js';

export function inverseSections(fit: CalibrateFileResult): Section[] {
  if (!fit.inverse) return [];
  const days = (fit.history?.days ?? [fit]).map(({ date, meanErrorVol, inverse }) => ({
    ...inverse!,
    date,
    finalError: meanErrorVol,
  }));
  const unit = volatilityUnit(fit);
  const outside = days.filter(({ outOfRange }) => outOfRange);
  const searched = days.filter(({ search }) => search === 'full');
  const missOf = (field: 'meanErrorVol' | 'finalError'): string =>
    unit.show(mean(days.map((day) => day[field])));
  const { trainedTo, search } = fit.inverse;
  const first = outside[0]?.date === undefined ? '' : `, first on ${outside[0].date}`;
  return [
    {
      title: 'Learned inverse',
      facts: [
        ...(trainedTo ? [['Trained to', trainedTo] as const] : []),
        ['Absolute miss, network alone', missOf('meanErrorVol'), unit.name],
        ...(search === 'none'
          ? []
          : ([
              ['Absolute miss, polished', missOf('finalError'), unit.name],
              ['Full searches', count(searched.length), `of ${counted(days.length, 'day')}`],
            ] as const)),
      ],
    },
    ...warningSection(
      outside.length > 0
        ? [
            `The market was outside the inverse's training range on ${counted(outside.length, 'day')}${first}. Retrain it.`,
          ]
        : [],
    ),
  ];
}
