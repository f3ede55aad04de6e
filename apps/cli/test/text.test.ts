import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const write = (name, text) => (writeFileSync(join(folder, name), text), name);
const read = (name) => readFileSync(join(folder, name), 'utf8');

describe('kolmo text', { timeout: 120_000 }, () => {
  test('trains, evaluates and scores, and text in a report stays text', async () => {
    const verbs = { '<b>up</b>': ['rose', 'climbed'], Down: ['fell', 'sank'] };
    const rows = Object.entries(verbs).flatMap(([label, own]) =>
      own.flatMap((verb) =>
        ['Tin', 'Zinc', 'Corn', 'Rice', 'Oats', 'Wool'].map((good) => `${good} ${verb} today;${label}`),
      ),
    );
    const table = write(
      'moves.csv',
      ['Moves', '', 'Story;Move', ...rows, 'Lead sank;DOWN', 'Salt waits;'].join('\r\n'),
    );
    const trained = await json(
      ...`text train ${table} --text story --label move --out moves.kolmo --report fit.html`.split(' '),
    );
    expect(trained).toMatchObject({ accuracy: 1, macroF1: 1, trainedOn: 25, labels: ['<b>up</b>', 'Down'] });
    expect(trained.skipped).toEqual([{ line: 29, reason: 'the label is missing' }]);
    expect(read('fit.html')).toContain('Reliability');
    expect(read('fit.html')).not.toContain('<b>');

    const fresh = write(
      'fresh.csv',
      'Story,Move\n<script>Gold</script> climbed,<b>up</b>\n=Gold sank,down\nGold rose,down\n',
    );
    expect(await json('text', 'evaluate', 'moves.kolmo', fresh)).toMatchObject({
      accuracy: 2 / 3,
      macroF1: 2 / 3,
    });
    await json(...`text score ${fresh} --model moves.kolmo --out scored.csv --report scores.html`.split(' '));
    expect(read('scored.csv')).toMatch(/^Story,Move,predicted,.*\n.*\n'=Gold sank,down,Down,0\./);
    expect(read('scores.html')).toContain('&lt;script&gt;Gold');
    expect(read('scores.html')).not.toMatch(/<script|<b>/);
  });

  test('scores each entity with the default model, and gives a reason for other rows', async () => {
    const flags = ['--entities', example('text/companies.csv'), '--explain'];
    const { scores } = await json('text', 'score', example('text/headlines.csv'), ...flags);
    expect(scores.filter(({ line }) => line === 5)).toMatchObject([
      { entity: 'NRVK', label: 'positive', words: expect.arrayContaining(['surges']) },
      { entity: 'ALTM', label: 'negative' },
    ]);
    expect(scores.at(-1)).toEqual({ line: 7, reason: 'the text names none of the entities' });
  });

  test('a long table passes through a small heap, and a late fault leaves no part of a result', async () => {
    const rows = `headline,note\n${`Orders rose,${'x'.repeat(4000)}\n`.repeat(15_000)}`;
    const small = { NODE_OPTIONS: '--max-old-space-size=48' };
    const { stdout } = await kolmo(['text', 'score', write('long.csv', rows), '--json'], small);
    expect(JSON.parse(stdout).scores.at(-1)).toMatchObject({ line: 15_001, label: 'positive' });

    write('broken.csv', `${rows.slice(0, 14 + 4013 * 600)}"Never closed,x\n`);
    const failed = await kolmo(['text', 'score', 'broken.csv', '--json', '--out', write('kept.csv', 'kept')]);
    expect([failed.code, JSON.parse(failed.stdout).error.line, read('kept.csv')]).toEqual([2, 602, 'kept']);
    expect(readdirSync(folder).filter((name) => name.startsWith('kept'))).toEqual(['kept.csv']);
  });

  test.each([
    ['score', 'title,body\nOne,Two\n', 'say with --text which column holds the texts'],
    ['score', 'Tin rose again today\nZinc fell\n', 'looks like a text, not a header'],
    ['score', 'Daily export\n\nheadline\nZinc fell\n', 'line 3 looks like the header'],
    ['train', 'text,label\nOne,a\nTwo,a\n', 'has 1 different value in 2 rows'],
    ['evaluate sentiment', 'text,label\nOne,Bullish\nTwo,2\n', 'line 3: the label "2" is not one of'],
  ])('%s refuses %j', async (command, table, message) => {
    const { code, stderr } = await kolmo(['text', ...command.split(' '), write('bad.csv', table)]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
