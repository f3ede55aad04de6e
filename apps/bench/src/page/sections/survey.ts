import { GROUPS } from '../../survey/features.js';
import { survey, type SurveyRow, surveyTable } from '../../survey/index.js';
import { type Entry, readAll, type Section } from '../section.js';

const entries = Object.entries(GROUPS).map(([group, features]): Entry<SurveyRow[]> => ({
  name: `survey-${group}`,
  measure: () => survey(Object.keys(features)),
}));

export const everyFeature: Section = {
  name: 'survey',
  title: 'Every feature through every interface',
  entries,
  targets: [],
  body: (read) => [
    'The [survey](../apps/bench/src/survey/README.md) runs each feature on a small and a large input that nothing was tuned for.',
    surveyTable(readAll(read, entries).flat()),
  ],
};
