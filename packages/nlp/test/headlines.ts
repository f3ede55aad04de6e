// Made-up headlines whose labels follow from their words.
import { seededIntegers } from '@kolmo/math/seeded';

const FIRMS = [
  'Norvik',
  'Altamar',
  'Brightwell',
  'Cordova Mills',
  'Dunmore',
  'Eskild',
  'Fenwick Rail',
  'Galena',
];
const SUBJECTS = {
  earnings: ['profit', 'revenue', 'margin'],
  energy: ['oil output', 'gas output', 'refinery runs'],
};
const VERBS = {
  positive: ['rose', 'jumped', 'improved', 'climbed'],
  negative: ['fell', 'slumped', 'worsened', 'dropped'],
  neutral: ['is reviewed', 'was published', 'is due', 'gets discussed'],
};
const TIMES = ['in spring', 'last month', 'this week', 'over winter', 'on Monday', 'in the north', 'abroad'];

/** With probability `noise` a sentiment is drawn afresh, so the true one has 1 - 2 noise / 3. */
export function headlines(count, { seed = 1, noise = 0 } = {}) {
  const draw = seededIntegers(seed);
  const pick = (items) => items[draw(items.length)];
  const rows = Array.from({ length: count }, () => {
    const [topic, sentiment] = [pick(Object.keys(SUBJECTS)), pick(Object.keys(VERBS))];
    const text = `${pick(FIRMS)} ${pick(SUBJECTS[topic])} ${pick(VERBS[sentiment])} ${pick(TIMES)}`;
    return { text, topic, label: draw(1000) < 1000 * noise ? pick(Object.keys(VERBS)) : sentiment };
  });
  const [texts, labels, topics] = ['text', 'label', 'topic'].map((key) => rows.map((row) => row[key]));
  return { data: { texts, labels }, texts, labels, topics };
}
