import * as nlp from '@kolmo/nlp';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { headlines } from './headlines.js';

describe('tokens', () => {
  test.each([
    ['$1.5bn', 'amount', 1.5e9],
    ['EUR 12.5 mn', 'amount', 12.5e6],
    ['Rs 1,20,000 crore', 'amount', 1.2e12],
    ['-$0.04', 'amount', -0.04],
    ['€3,400', 'amount', 3400],
    ['−2.5%', 'percent', -0.025],
    ['4 per cent', 'percent', 0.04],
    ['２５bps', 'basis-points', 0.0025],
    ['50 basis points', 'basis-points', 0.005],
    ['2031', 'year', 2031],
    ['$BRK.B', 'ticker', NaN],
    ['Q3', 'word', NaN],
    ['S&amp;P', 'word', NaN],
  ])('%s is one %s', (text, kind, value) => {
    expect(nlp.tokenise(text)).toMatchObject([{ kind, value }]);
  });

  test('negation ends with its clause, links go, and a range has no sign', () => {
    expect(nlp.normalise('$NRVK won’t cut jobs, sees 3-5% growth https://example.com/a')).toBe(
      "<ticker> won't not_cut not_jobs , sees <number> <percent> growth",
    );
  });

  test.each(['1', '1,', '$', 'a&', '. ', '&#', ' '])('a long run of %j is read in linear time', (piece) => {
    const text = piece.repeat(2 ** 18 / piece.length);
    expect(nlp.tokenise(text).length + nlp.chunksOf(text).length).toBeLessThan(2 ** 19);
  });

  test('what is not text is refused by name', () => {
    expect(() => nlp.findDuplicates(['fine', null])).toThrow('texts[1] must be a string, got null');
  });
});

test('TF-IDF is (1 + ln count) (1 + ln((1 + n) / (1 + texts))), at length 1', () => {
  const tfidf = nlp.fitTfidf(['oil gas', 'oil tin', 'zinc'], { families: { words: 1 }, minCount: 1 });
  // Known: oil twice, gas, "oil" at the start, and "oil gas".
  const [common, rare] = [1 + Math.log(4 / 3), 1 + Math.log(2)];
  const expected = [(1 + Math.log(2)) * common, common, rare, rare];
  const found = [...tfidf.transform(['oil gas oil']).values];
  expect(found).toEqual(expected.map((value) => expect.closeTo(value / Math.hypot(...expected), 6)));
  // " ab " has three runs of two, two of three and one of four.
  expect(nlp.fitTfidf(['ab'], { families: { characters: 1 }, minCount: 1 }).width).toBe(6);
});

test('a lexicon counts phrases, and turns a negated positive word', () => {
  const score = nlp.lexicon({ positive: ['GAIN', 'record high'], negative: ['loss'], unsure: ['may'] });
  expect(score('A record high may follow; no gain yet, but no loss. A gain!')).toMatchObject({
    counts: { positive: 2, negative: 0, unsure: 1 },
    negated: { positive: 1, negative: 1, unsure: 0 },
    tone: 1 / 3,
  });
});

describe('entities', () => {
  const linker = nlp.entityLinker([
    { id: 'NRVK', names: ['Norvik Inc.'] },
    { id: 'NRVB', names: ['Norvik Bank'] },
    { id: 'ALL', names: ['Summit Co., Ltd.'] },
    { id: 'A', names: ['Altamar'] },
  ]);
  const ids = (text) => linker(text).map(({ id }) => id);

  test.each([
    ["Norvik's chief joins Norvik Bank", ['NRVK', 'NRVB']],
    ['$nrvk and $A climb', ['NRVK', 'A']],
    ['A summit is all we need', []],
    ['Summit says ALL is cheap', ['ALL', 'ALL']],
    ['altamar slides', ['A']],
  ])('%s', (text, expected) => expect(ids(text)).toEqual(expected));

  test('each is scored on its own clause, and a list shares one', async () => {
    const text = 'Norvik Inc. and Summit surge on strong orders while Altamar plunges';
    const scores = await nlp.scoreEntities(await nlp.loadDefaultModel(), text, linker);
    expect(scores.map(({ id, label }) => `${id} ${label}`)).toEqual([
      'NRVK positive',
      'ALL positive',
      'A negative',
    ]);
    expect(scores[2].passage).toBe('Altamar plunges');
  });

  test('the graph counts shared texts, and neighbours look only backwards', () => {
    const graph = nlp.entityGraph(
      ['Norvik buys Altamar', 'Norvik waits', 'Summit waits', 'Altamar waits'],
      linker,
    );
    expect(graph.edges).toEqual([{ source: 'A', target: 'NRVK', count: 1, weight: 0.5 }]);
    expect(nlp.neighboursOf(graph, { strength: 1 }).sort()).toEqual([
      [0, 1, 0.5],
      [0, 1, 1],
      [0, 3, 1],
      [1, 3, 0.5],
    ]);
  });
});

describe('duplicates', () => {
  const story =
    'Norvik profit rises 5% as its shipping arm wins several new customers across the north this year';

  test('a retweet repeats a story, and the opposite news or another figure does not', () => {
    const changed = [story.replace('rises', 'falls'), story.replace('5%', '7%')];
    const texts = [story, `RT @desk: ${story} https://example.com`, `UPDATE - ${story}`, ...changed, '', ''];
    expect([...nlp.findDuplicates(texts)]).toEqual([-1, 0, 0, -1, -1, -1, -1]);
    expect(nlp.withoutDuplicates([story, story.toUpperCase()])).toEqual([story]);
  });

  test('every exact repeat is found, and later texts change nothing', () => {
    const { texts } = headlines(600);
    const all = nlp.findDuplicates(texts);
    expect(texts.filter((text, row) => texts.indexOf(text) < row && all[row] < 0)).toEqual([]);
    const property = fc.property(fc.nat(600), (end) => {
      expect(nlp.findDuplicates(texts.slice(0, end))).toEqual(all.slice(0, end));
    });
    fc.assert(property, { seed: 1, numRuns: 5 });
  });
});

describe('documents', () => {
  test('chunks keep every word once, within their limit', () => {
    const document = fc.array(fc.constantFrom('net', 'Inc.', 'rose.', '\n\n', '3.5%', 'why?'), {
      maxLength: 80,
    });
    const property = fc.property(document, fc.integer({ min: 1, max: 12 }), (parts, words) => {
      const chunks = nlp.chunksOf(parts.join(' '), { words });
      const split = chunks.map(({ text }) => text.split(/\s+/));
      expect(split.flat()).toEqual(parts.filter((part) => part.trim()));
      expect(split.every((own, i) => own.length === chunks[i].words && own.length <= words)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });

  test('pooling weights by words, or takes the strongest chunk', async () => {
    const model = await nlp.loadDefaultModel();
    const [dull, grim] = ['Norvik Inc. meets in the U.S. on Monday.', 'Sales plunged badly.'];
    const [first, second] = [dull, grim].map((text) => model.score(text).sentiment);
    const pooled = (pooling) => nlp.scoreDocument(model, `${dull} ${grim}`, { words: 9, pooling });
    expect((await pooled('mean')).sentiment).toBeCloseTo((8 * first + 3 * second) / 11, 12);
    expect((await pooled('strongest')).sentiment).toBe(second);
  });
});
