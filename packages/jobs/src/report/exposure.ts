import type { CounterpartyExposure } from '@kolmo/risk';
import type { ExposureJobResult } from '../exposure/exposure.js';
import { exposureOverview, ranked } from '../summary/exposure.js';
import { percent } from '../summary/format.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Content } from './html.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 200;
const MOST_CHARTS = 12;

async function profileFigure({ name, profile }: CounterpartyExposure, confidence: number): Promise<Content> {
  const values = profile.flatMap(
    ({ time, potentialExposure, expectedExposure, expectedNegativeExposure }) => [
      { time, line: `${percent(confidence, 6)} potential`, amount: potentialExposure },
      { time, line: 'Expected', amount: expectedExposure },
      { time, line: 'Negative', amount: -expectedNegativeExposure },
    ],
  );
  const drawing = await chart({
    width: WIDTH.full,
    height: 260,
    data: { values },
    mark: { type: 'line', strokeWidth: 2 },
    encoding: {
      x: quantity('time', 'Years', { axis: { tickCount: 10 } }),
      y: quantity('amount', 'Exposure', { scale: {}, axis: { format: '~s' } }),
      color: {
        field: 'line',
        title: null,
        sort: null,
        scale: { range: [COLOURS.orange, COLOURS.blue, COLOURS.grey] },
        legend: { orient: 'top' },
      },
    },
  });
  return figure(
    `Exposure to ${name}`,
    'What its netted trades are worth, where that is above zero, and where it is below.',
    drawing,
  );
}

export async function exposureReport(result: ExposureJobResult, jobName: string): Promise<string> {
  const { main, notes, warnings } = exposureOverview(result, MOST_ROWS);
  const figures = ranked(result)
    .slice(0, MOST_CHARTS)
    .map((one) => profileFigure(one, result.confidence));
  return page('Counterparty exposure', `From ${baseName(jobName)}`, [
    ...[...warnings, ...main].map((section) => sections(section)),
    await Promise.all(figures),
    sections(...notes),
  ]);
}
