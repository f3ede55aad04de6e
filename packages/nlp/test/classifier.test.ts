import { readFileSync } from 'node:fs';
import { encodeModel } from '@kolmo/io/model-file';
import * as nlp from '@kolmo/nlp';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { solve } from '../src/linear/solve.js';
import { headlines } from './headlines.js';

const model = await nlp.trainClassifier(headlines(1500, { noise: 0.3 }).data);
const fresh = headlines(3000, { seed: 2, noise: 0.3 });

test('the solver ends where the gradient of its objective is zero', async () => {
  // Two texts with a feature each. The second has no label, and is the first one's neighbour.
  const rows = {
    width: 2,
    starts: Int32Array.of(0, 1, 2),
    columns: Int32Array.of(0, 1),
    values: Float32Array.of(1, 1),
  };
  const problem = { rows, classes: 2, targets: Float64Array.of(0.9, 0.1, 0, 0), labelled: [0], fit: 2 };
  const { weights } = await solve({ ...problem, neighbours: [[0, 1, 0.5]] }, 1);
  const [first, second, bias] = [weights[0], weights[2], weights[4]];
  const error = 2 * (1 / (1 + Math.exp(-2 * (first + bias / 2))) - 0.9);
  const pull = 2 * 0.5 * (first - second);
  for (const slope of [first + error + pull, second - pull, bias + error / 2])
    expect(Math.abs(slope)).toBeLessThan(0.01);
  expect(second).toBeGreaterThan(0.05);
});

test('with a known share of wrong labels, accuracy and probabilities both come to the best possible', async () => {
  const { accuracy, standardError, calibrationError, reliability } = await nlp.evaluate(model, fresh);
  expect(Math.abs(accuracy - 0.8)).toBeLessThan(4 * standardError);
  expect(Math.abs(model.validation.accuracy - 0.8)).toBeLessThan(4 * model.validation.standardError);
  const stated = reliability.reduce((sum, bin) => sum + (bin.count * bin.probability) / 3000, 0);
  expect(Math.abs(stated - 0.8)).toBeLessThan(4 * model.validation.standardError);
  expect(calibrationError).toBeLessThan(0.1);
});

test('repeated texts do not make labels that are pure noise look learned', async () => {
  const { texts, labels } = headlines(150, { noise: 1 });
  const [many, same] = [texts, labels].map((items) => Array(5).fill(items).flat());
  const { accuracy } = (await nlp.trainClassifier({ texts: many, labels: same })).validation;
  expect(accuracy).toBeLessThan(1 / 3 + 4 * Math.sqrt(2 / 9 / 150));
});

test('measures match a count by hand', async () => {
  const fixed = {
    labels: ['a', 'b'],
    scoreBatch: () => ({ probabilities: Float64Array.of(0.85, 0.15, 0.85, 0.15, 0.35, 0.65) }),
  };
  expect(await nlp.evaluate(fixed, { texts: ['', '', ''], labels: ['a', 'b', 'b'] })).toMatchObject({
    accuracy: 2 / 3,
    macroF1: 2 / 3,
    calibrationError: expect.closeTo((2 * 0.35 + 0.35) / 3, 12),
    logLoss: expect.closeTo(-Math.log(0.85 * 0.15 * 0.65) / 3, 12),
  });
});

test("any text's words add up to its log odds, and its score is the same in any batch", () => {
  const text = fc.oneof(fc.constantFrom(...fresh.texts.slice(0, 50)), fc.string({ unit: 'binary' }));
  const property = fc.property(text, text, (one, other) => {
    const { label, against, baseline, words } = model.explain(one);
    const score = model.score(one);
    const total = words.reduce((sum, { weight }) => sum + weight, baseline);
    expect(total).toBeCloseTo(Math.log(score.probabilities[label] / score.probabilities[against]), 9);
    expect(nlp.scoreAt(model.labels, model.scoreBatch([other, one, other]), 1)).toEqual(score);
  });
  fc.assert(property, { seed: 1 });
});

test("a student learns a teacher's probabilities, not only its labels", async () => {
  const chance = (text) => (text.includes('output') ? 0.7 : 0.2);
  const teacher = {
    labels: ['yes', 'no'],
    scoreBatch: async (texts) => ({
      labels: [],
      probabilities: Float64Array.from(texts.flatMap((text) => [chance(text), 1 - chance(text)])),
    }),
  };
  const student = await nlp.distil(teacher, headlines(400).texts);
  for (const text of fresh.texts.slice(0, 30))
    expect(student.score(text).probabilities.yes).toBeCloseTo(chance(text), 1);
});

test('the neighbour loss carries labels along the graph to words that no label covers', async () => {
  const { texts, labels } = headlines(200);
  const linker = nlp.entityLinker([{ id: 'ONE' }, { id: 'TWO' }]);
  const all = [...texts, '$ONE profit jumped', '$ONE zorbled', '$TWO profit slumped', '$TWO quaxed'];
  const data = { texts: all, labels: [...labels, 'positive', null, 'negative', null] };
  const neighbours = nlp.neighboursOf(nlp.entityGraph(all, linker), { strength: 1 });
  const gap = (trained) => trained.score('zorbled').sentiment - trained.score('quaxed').sentiment;
  expect(Math.abs(gap(await nlp.trainClassifier(data)))).toBeLessThan(0.3);
  expect(gap(await nlp.trainClassifier({ ...data, neighbours }))).toBeGreaterThan(0.6);
});

test('a saved model scores the same, and holds no word', async () => {
  const texts = fresh.texts.slice(0, 100);
  const { probabilities } = model.scoreBatch(texts);
  const bytes = model.toBytes();
  expect((await nlp.loadTextModel(bytes)).scoreBatch(texts).probabilities).toEqual(probabilities);
  expect(Buffer.from(bytes).toString('latin1')).not.toMatch(/norvik|slumped|refinery/i);
  const compact = (await nlp.loadTextModel(model.toBytes({ compact: true }))).scoreBatch(texts).probabilities;
  expect(Math.max(...compact.map((p, i) => Math.abs(p - probabilities[i])))).toBeLessThan(0.005);
  await expect(nlp.loadTextModel(encodeModel({ kind: 'spline', tensors: {} }))).rejects.toThrow(
    'not a text classifier',
  );
});

test.each([
  [{ texts: ['a', 'b'], labels: ['x'] }, {}, 'one entry for each of the 2 texts'],
  [{ texts: ['a', 'b'], labels: ['x', 'x'] }, {}, 'from 2 to 200 different values'],
  [{ texts: ['a', 'b'], labels: ['x', { x: 0.2 }] }, {}, 'labels[1] must be a name'],
  [{ texts: ['a 1', 'a 2'], labels: ['x', 'y'] }, {}, 'must differ in more than their numbers'],
  [{ texts: ['a', 'b'], labels: ['x', 'y'], neighbours: [[0, 2, 1]] }, {}, 'neighbours[0][1]'],
  [{ texts: ['a', 'b'], labels: ['x', 'y'] }, { maxFeature: 3 }, 'Did you mean "maxFeatures"?'],
])('bad training data is refused: %#', async (data, options, message) => {
  await expect(nlp.trainClassifier(data, options)).rejects.toThrow(message);
});

describe('the default models', async () => {
  const [sentiment, topic] = await Promise.all(nlp.DEFAULT_MODELS.map((name) => nlp.loadDefaultModel(name)));

  test.each([
    ['Norvik lifts its outlook after orders jump 18%', 'positive'],
    ['Altamar shares tumble as regulator opens fraud probe', 'negative'],
    ['Dunmore to hold its annual meeting on Friday', 'neutral'],
  ])('%s', (text, label) => expect(sentiment.score(text).label).toBe(label));

  test('topics', () => {
    expect(nlp.tagsOf(topic.score('Eskild declares a quarterly dividend of $0.20 a share'))).toEqual([
      'dividend',
    ]);
    expect(topic.score('The central bank is set to raise rates by 50 basis points').label).toBe(
      'central-banks',
    );
  });

  test('reading has not drifted from what saved models were trained on', () => {
    const text = "$NRVK Q3 EPS of -$0.04 vs. $0.10; won't cut jobs as sales rise from 3% to 5%";
    expect(sentiment.score(text).sentiment).toBeCloseTo(-0.060433, 5);
  });

  test.each(nlp.DEFAULT_MODELS)('%s has no run of words among its numbers', (name) => {
    const file = readFileSync(new URL(`../models/${name}.kolmo`, import.meta.url));
    const tensors = file.subarray(8 + Number(file.readBigUInt64LE())).toString('latin1');
    expect(tensors).not.toMatch(/(?: [a-z]{3,}){3}/);
  });
});
