import { readBacktest } from '@kolmo/jobs/backtest';
import { backtestReport } from '@kolmo/jobs/report';
import { loadDefaultModel, scoreDocument } from '@kolmo/nlp';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const [DAY, MINUTE, START, SESSIONS] = [86_400_000, 60_000, Date.UTC(2024, 1, 15), 70];
const TEXTS = [
  'beats estimates',
  'misses estimates',
  'cuts its outlook',
  'raises its outlook',
  'names a new director',
];
const JOB = {
  headlines: 'news.csv',
  prices: 'prices.csv',
  close: '16:00 America/New_York',
  training: 20,
  test: 7,
};
const ADJUSTED = { file: 'prices.csv', adjusted: true };

const dateOf = (session) => new Date(START + session * DAY).toISOString().slice(0, 10);
/** New York's clocks went forward on 10 March 2024. */
const closeOf = (session) => START + session * DAY + (dateOf(session) < '2024-03-10' ? 21 : 20) * 60 * MINUTE;
const csv = (...rows) => rows.map((row) => row.join(',')).join('\n');

const news = Array.from({ length: 3 * SESSIONS }, (_, k) => ({
  time: START + k * 487 * MINUTE,
  asset: 'AB'[k % 2],
  text: TEXTS[(k * k + (k >> 2)) % 5],
}));
const prices = Array.from({ length: SESSIONS }, (_, t) => [
  100 + 5 * Math.sin(t * t),
  50 + 3 * Math.cos(t * t * t),
]);

const newsFile = (items) =>
  csv(
    ['time', 'ticker', 'headline'],
    ...items.map(({ time, asset, text }) => [new Date(time).toISOString(), asset, text]),
  );
const wideFile = (rows) => csv(['date', 'A', 'B'], ...rows.map((row, t) => [dateOf(t), ...row]));

async function run(job = {}, files = {}) {
  const all = { 'news.csv': newsFile(news), 'prices.csv': wideFile(prices), ...files };
  const backtest = await readBacktest({ name: 'job.json', contents: JSON.stringify({ ...JOB, ...job }) });
  return backtest.run((name) => ({ name, contents: all[name] }));
}

describe('kolmo backtest', { timeout: 120_000 }, () => {
  test('changing future texts or prices never changes an earlier signal, weight or equity', async () => {
    const futureText = fc.record({
      minutes: fc.oneof(fc.constant(0), fc.nat(30), fc.nat(50_000)),
      asset: fc.constantFrom('A', 'B'),
      text: fc.constantFrom(...TEXTS),
    });
    const futurePrice = fc.oneof({ weight: 9, arbitrary: fc.integer({ min: 60, max: 90 }) }, fc.constant(''));
    const settings = fc.record({
      horizon: fc.constantFrom(1, 2),
      transform: fc.constantFrom('z-score', 'difference', 'none'),
      neutral: fc.boolean(),
      rolling: fc.boolean(),
    });
    const futurePrices = fc.array(futurePrice, { minLength: SESSIONS, maxLength: SESSIONS });
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 21, max: 60 }),
        fc.array(futureText),
        futurePrices,
        settings,
        async (now, texts, changed, job) => {
          const cutOff = closeOf(now) - 15 * MINUTE;
          const later = texts.map(({ minutes, ...rest }) => ({ time: cutOff + minutes * MINUTE, ...rest }));
          const files = {
            'news.csv': newsFile([...later, ...news.filter(({ time }) => time < cutOff), news.at(-1)]),
            'prices.csv': wideFile(prices.map((row, t) => (t > now ? [changed[t], 40 + t] : row))),
          };
          const [before, after] = [await run(job), await run({ ...job, prices: ADJUSTED }, files)];
          const end = before.result.dates.indexOf(dateOf(now)) + 1;
          const past = ({ signals, weights, result }) =>
            [...signals, ...weights, result.equity].map((series) => series.slice(0, end));
          expect(end).toBeGreaterThan(1);
          expect(past(after)).toEqual(past(before));
          expect(after.signals).not.toEqual(before.signals);
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });

  test('a text a minute before the cut-off does change that session', async () => {
    const added = { time: closeOf(40) - 16 * MINUTE, asset: 'A', text: 'shares soar on record profit' };
    const [before, after] = [await run(), await run({}, { 'news.csv': newsFile([...news, added]) })];
    const first = before.signals[0].findIndex((value, t) => !Object.is(value, after.signals[0][t]));
    expect(before.result.dates[first]).toBe(dateOf(40));
  });

  test('every layout of the files gives the same answer', async () => {
    const { signals, result } = await run();
    const long = csv(
      ['Symbol', 'Date', 'Close', 'Adj Close'],
      ...prices.flatMap((row, t) => row.map((price, k) => ['ab'[k], dateOf(t), 1, price])).toReversed(),
    );
    const alone = (k) => csv(['Date', 'Close'], ...prices.map((row, t) => [dateOf(t), row[k]]));
    const parted = csv(
      ['Date', 'Time', 'Symbol', 'Title'],
      ...news
        .toReversed()
        .map(({ time, asset, text }) => [
          ...new Date(time).toISOString().slice(0, 16).split('T'),
          `$${asset}`,
          text,
        ]),
    );
    for (const other of [
      await run({}, { 'prices.csv': long }),
      await run({ prices: { files: { B: 'b.csv', A: 'a.csv' } } }, { 'a.csv': alone(0), 'b.csv': alone(1) }),
      await run({ headlines: { file: 'news.csv', timeZone: 'UTC' } }, { 'news.csv': parted }),
      await run({}, { 'news.csv': parted.replaceAll(/\d\d:\d\d/g, '1899-12-30T$&Z') }),
    ]) {
      expect([other.signals, other.result.equity]).toEqual([signals, result.equity]);
    }
  });

  test('a repeat within a day counts once, and your own scores need no text', async () => {
    const once = await run();
    const twice = await run(
      {},
      { 'news.csv': newsFile([...news, { ...news[1], time: news[1].time + MINUTE }]) },
    );
    expect(twice.signals).toEqual(once.signals);
    expect(twice.result.texts.repeats).toBe(once.result.texts.repeats + 1);
    const tomorrow = prices
      .slice(1)
      .map(([price], t) => [`${dateOf(t)}T12:00Z`, 'A', price / prices[t][0] - 1]);
    const { result } = await run(
      { headlines: { file: 'news.csv', score: 'tone' } },
      { 'news.csv': csv(['time', 'ticker', 'tone'], ...tomorrow) },
    );
    expect(result.isFound).toBe(true);
  });

  test('weekend news is never traded at a price carried over from Friday', async () => {
    const isWeekend = (t) => new Date(dateOf(t)).getUTCDay() % 6 === 0;
    const isClosed = (t) => isWeekend(t) || dateOf(t) === '2024-03-29';
    const lastOpen = (t) => (isClosed(t) ? lastOpen(t - 1) : t);
    const runOn = (rowAt) => run({}, { 'prices.csv': wideFile(prices.map((_, t) => rowAt(t))) });
    const [filled, blank] = [
      await runOn((t) => prices[lastOpen(t)]),
      await runOn((t) => (isClosed(t) ? ['', ''] : prices[t])),
    ];
    expect(filled.result.dates).not.toContain('2024-03-29');
    expect(filled.result.equity).toEqual(blank.result.equity);
    // B trades every day.
    const mixed = await runOn((t) => [prices[isWeekend(t) ? lastOpen(t) : t][0], prices[t][1]]);
    const gaps = await runOn((t) => [isWeekend(t) ? '' : prices[t][0], prices[t][1]]);
    const beforeEaster = ({ result }) => result.equity.slice(0, result.dates.indexOf('2024-03-29'));
    expect(beforeEaster(mixed)).toEqual(beforeEaster(gaps));
  });

  test('a jump that may be a split is refused, unless the prices are said to be adjusted', async () => {
    const split = prices.map(([a, b], t) => [t < 40 ? a : a / 2, b]);
    const files = { 'prices.csv': wideFile(split) };
    await expect(run({}, files)).rejects.toThrow(`on ${dateOf(40)}, which may be a split`);
    expect((await run({ prices: ADJUSTED }, files)).result.dates).toContain(dateOf(40));
    const runOn = (price) =>
      run(
        { prices: { file: 'prices.csv', price } },
        { 'prices.csv': csv(['date', 'ticker', price], ...split.map(([a], t) => [dateOf(t), 'A', a])) },
      );
    await expect(runOn('Unadjusted Close')).rejects.toThrow('may be a split');
    expect((await runOn('Adj Close')).result.assets).toEqual(['A']);
  });

  test('prices of assets without texts change nothing', async () => {
    const others = [...'CDEFGHIJKL'];
    const wider = csv(
      ['date', 'A', 'B', ...others],
      ...prices.map((row, t) => [dateOf(t), ...row, ...others.map(() => 100 + t)]),
    );
    expect((await run({}, { 'prices.csv': wider })).result.equity).toEqual((await run()).result.equity);
  });

  test('a long text is scored in chunks', async () => {
    const text = `${'The board met on Monday in the main hall. '.repeat(200)}Profit soared to a record.`;
    const model = await loadDefaultModel();
    const runOn = (headlines, tone) =>
      run(
        { headlines, transform: 'none' },
        {
          'news.csv': csv(
            ['time', 'ticker', 'text', 'tone'],
            ...[0, 60].map((t) => [dateOf(t), 'A', text, tone]),
          ),
        },
      );
    const { sentiment } = await scoreDocument(model, text, {
      words: Math.ceil(model.details.longestText / 7),
    });
    const [scored, given] = [
      await runOn('news.csv', 0),
      await runOn({ file: 'news.csv', score: 'tone' }, sentiment),
    ];
    expect(scored.signals).toEqual(given.signals);
  });

  test('a ticker may have full-width letters, or a full stop after it', async () => {
    const typed = news.map((item) => ({ ...item, asset: item.asset === 'A' ? 'Ａ' : 'B.' }));
    expect((await run({}, { 'news.csv': newsFile(typed) })).signals).toEqual((await run()).signals);
  });

  test.each([
    [{ close: undefined }, {}, 'close is missing'],
    [{ close: '16:00 EST' }, {}, 'job.json, line 1'],
    [{ horizn: 2 }, {}, 'Did you mean "horizon"'],
    [
      {},
      { 'news.csv': 'time,ticker,headline\n2024-03-01 09:30,A,up' },
      'news.csv, line 2: column "time" has "2024-03-01 09:30", with no time zone',
    ],
    [
      {},
      { 'news.csv': 'time,ticker,headline\n2024-03-01,Z,up' },
      'No text in news.csv is about an asset with prices',
    ],
    [
      {},
      { 'prices.csv': 'date,close\n2024-03-01,1\n2024-03-01,2' },
      'prices.csv, line 3: the asset has two prices',
    ],
    [{}, { 'news.csv': 'time,ticker,headline\n2024-03-01,A,' }, 'the column of texts is empty'],
    [{}, { 'prices.csv': 'date,A\n2024-03-01,0' }, 'a price must be positive'],
    [{}, { 'prices.csv': 'date,close\n2024-03-01,1' }, 'has several assets, and the prices name none'],
  ])('refuses %j %j', (job, files, message) => expect(run(job, files)).rejects.toThrow(message));

  test('names in a report stay text', async () => {
    const { result } = await run(
      {},
      {
        'prices.csv': csv(
          ['date', 'A', 'B', '<script>x</script>'],
          ...prices.map((row, t) => [dateOf(t), ...row, 1]),
        ),
      },
    );
    const report = await backtestReport(result, '<img>.json');
    expect(report).toContain('&lt;SCRIPT&gt;');
    expect(report).not.toMatch(/<script|<img/i);
  });
});
