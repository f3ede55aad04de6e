import { InputError } from '@kolmo/kernel/errors';
import { forward, forwardRate, zeroRate } from '@kolmo/market';
import { readChain } from '@kolmo/market/chain';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { discountAt, forwardAt, generate, long, occ, plain, rateAt, SPOT, TODAY, YIELD } from './generate.js';

const strikes = Array.from({ length: 41 }, (_, i) => 3500 + 25 * i);
const calls = plain(generate(), ['call']);
const carry = { spot: SPOT, rate: 0.03, dividendYield: YIELD };

describe('put-call parity', () => {
  test('finds rates and forwards through noise and stale quotes, even at two days', () => {
    const days = [2, 4, 7, 14, 30, 60, 120, 250, 500];
    const uniform = fc.integer({ min: -1000, max: 1000 }).map((count) => count / 1000);
    for (let seed = 0; seed < 10; seed++) {
      const noise = fc.sample(fc.noBias(uniform), { seed, numRuns: 1000 });
      const rows = generate({ days, strikes }).map((row, i) => {
        const stale = i % 11 === 0 ? 15 : 0;
        const around = (mid) => ({ bid: mid - 0.5, ask: mid + 0.5 });
        return {
          ...row,
          call: around(row.call.mid + 0.1 * noise.pop() + stale),
          put: around(row.put.mid + 0.1 * noise.pop()),
        };
      });
      const { expiries, market } = readChain(plain(rows), { spot: SPOT });
      expect(expiries).toHaveLength(days.length);
      for (const { expiry, forward: implied } of expiries) {
        // A pair's noise has deviation 0.08. Alone, the two-day rate would have a standard error near 5 points.
        expect(Math.abs(implied - forwardAt(expiry))).toBeLessThan(0.15);
        expect(Math.abs(zeroRate(market.rate, expiry) - rateAt(expiry))).toBeLessThan(
          expiry < 0.2 ? 0.004 : 0.0005,
        );
      }
    }
  });

  test('does not trust a line that only rounding has made straight', () => {
    const rounded = generate({ days: [1, 101, 374], strikes: [3990, 3995, 4000, 4005, 4010] }).map((row) => {
      const inCents = ({ mid }) => ({ bid: (mid - 0.5).toFixed(2), ask: (mid + 0.5).toFixed(2) });
      return { ...row, call: inCents(row.call), put: inCents(row.put) };
    });
    expect(Math.abs(zeroRate(readChain(plain(rounded)).market.rate, 0) - rateAt(0))).toBeLessThan(0.01);
  });

  test('does not vouch for the rate when early exercise bends the line', () => {
    const rows = generate({ days: [374, 740], strikes: strikes.map((strike) => 4 * strike - 11_000) }).map(
      (row) => {
        const around = (mid) => ({ bid: mid - 0.5, ask: mid + 0.5 });
        return { ...row, call: around(row.call.mid), put: around(Math.max(row.put.mid, row.strike - SPOT)) };
      },
    );
    const { marketNeeds, notes } = readChain(plain(rows), { spot: SPOT });
    expect(marketNeeds).toEqual(['--rate']);
    expect(notes.join()).toMatch(/American/);
  });

  test('is exact on exact quotes', () => {
    for (const one of readChain(plain(generate({ strikes }))).expiries) {
      expect(one.forward).toBeCloseTo(forwardAt(one.expiry), 7);
      expect(one.discountFactor).toBeCloseTo(discountAt(one.expiry), 10);
    }
  });

  test('an expiry without puts takes its forward from its neighbours, unless it is far beyond them', () => {
    const paired = plain(generate({ days: [38, 374] }));
    const unpaired = plain(generate({ days: [101, 2000] }), ['call']).replace(/^.*/, '');
    const { expiries, rejected } = readChain(paired + unpaired, {
      spot: SPOT,
      curve: 'years,rate\n0,0.03\n10,0.13',
    });
    expect(expiries.map((one) => one.forwardSource)).toEqual(['parity', 'interpolated', 'parity']);
    expect(expiries[1].forward).toBeCloseTo(forwardAt(101 / 365), 7);
    expect(rejected.map((one) => one.kind)).toEqual(Array(5).fill('no-forward'));
  });

  test('a given yield leaves the implied forwards alone, and goes on after them', () => {
    const text = plain(generate({ days: [20], strikes }));
    expect(readChain(text, { spot: 4040 }).marketNeeds).toEqual(['--dividend-yield']);
    const { market, marketNeeds } = readChain(text, { spot: 4040, dividendYield: 0.02 });
    expect(marketNeeds).toEqual([]);
    expect(forward(market, 20 / 365)).toBeCloseTo(forwardAt(20 / 365), 7);
    expect(forwardRate(market.dividendYield, 20 / 365, 2)).toBeCloseTo(0.02, 4);
  });

  test('--right keeps one right after both have given the forward', () => {
    const { quotes } = readChain(plain(), { right: 'put' });
    expect(quotes.map((quote) => quote.right)).toEqual(Array(15).fill('put'));
    expect(quotes[0].forward).toBeCloseTo(forwardAt(38 / 365), 2);
  });
});

test('each bad quote is rejected with its line and reason', () => {
  const bad = [
    ['38,5000,call,0,0.05', 'no-bid', /no bid/],
    ['38,5100,call,0,0', 'no-quote', /no bid or ask/],
    ['38,5200,call,1,', 'no-ask', /no ask/],
    ['38,5300,call,2,1', 'crossed', /bid 2 is above the ask 1/],
    ['-3,4000,call,1,2', 'expired', /expired/],
    ['0,4000,call,1,2', 'expired', /day of the quotes/],
    ['38,4O00,call,1,2', 'unreadable', /"strike" has "4O00"/],
    ['38,4100,cal,1,2', 'unreadable', /neither call nor put/],
    ['38,4,100,call,1,2', 'unreadable', /6 cells/],
    ['38,2000,call,1,2', 'out-of-bounds', /intrinsic value/],
    [plain().split('\n')[1], 'duplicate', /repeats line 2/],
  ];
  const { quotes, rejected } = readChain([plain(), ...bad.map(([row]) => row)].join('\n'));
  expect(quotes).toHaveLength(30);
  expect(rejected).toMatchObject(
    bad.map(([, kind, reason], i) => ({ line: 32 + i, kind, reason: expect.stringMatching(reason) })),
  );
});

describe('times', () => {
  const bySymbol = (title, rows = generate()) =>
    `${title}\n${long('symbol,bid,ask', (q) => [occ(q, q.right), q.bid, q.ask], rows)}`;
  const firstDays = (text, options) => readChain(text, options).expiries[0].expiry * 365;

  test('a weekend stamp means the close of Friday, but a given date is taken as it is', () => {
    expect(readChain(bySymbol('Mar 17 2024 @ 11:00 ET')).date).toBe('2024-03-15');
    expect(readChain(bySymbol('Mar 17 2024 @ 11:00 ET'), { date: '2024-03-17' }).date).toBe('2024-03-17');
  });

  test('during the New York session they run to the close, so an option may expire that afternoon', () => {
    const rows = generate({ days: [1, 38] });
    expect(firstDays(bySymbol('Mar 13 2024 @ 10:00 ET', rows))).toBeCloseTo(0.25, 10);
    expect(firstDays(bySymbol('Mar 12 2024 @ 18:00 ET', rows))).toBeCloseTo(1, 10);
  });

  test('the day on which a file was exported is not the day of its quotes', () => {
    expect(() => readChain(bySymbol('Exported 2024-03-20'))).toThrow(/--date/);
  });

  test('the symbol corrects a date whose day and month were swapped', () => {
    const text = long(
      'expiry,symbol,bid,ask',
      (q) => ['2024-03-05', occ(q, q.right), q.bid, q.ask],
      generate({ days: [52] }),
    );
    expect(readChain(text, { date: TODAY, rate: 0.03 }).expiries[0].expiryDate).toBe('2024-05-03');
  });
});

describe('premiums in another unit', () => {
  const inCoins = (header, label) =>
    long(header, (q) => [
      ...label(q),
      ...[q.bid, q.ask].map((price) => price / discountAt(q.time) / forwardAt(q.time)),
    ]);
  const terms = (q) => [q.days, q.strike, q.right];
  const deribit = (q) => {
    const [, day, month, year] = new Date(q.date).toUTCString().split(' ');
    return [
      `BTC-${Number(day)}${month.toUpperCase()}${year.slice(2)}-${q.strike}-${q.right[0].toUpperCase()}`,
      Date.parse(`${TODAY}T08:00Z`),
      forwardAt(q.time),
    ];
  };

  test.each([
    [
      'the symbols',
      inCoins('instrument_name,timestamp,underlying_price,best_bid_price,best_ask_price', deribit),
    ],
    ['the header', inCoins('days,strike,right,bid (BTC),ask (BTC)', terms)],
  ])('are converted where %s say so', (_, text) => {
    const { quotes } = readChain(text, { curve: { times: [0, 2], rates: [rateAt(0), rateAt(2)] } });
    expect(quotes.map((quote) => quote.mid)).toEqual(
      generate().flatMap((row) => [row.call, row.put].map(({ mid }) => expect.closeTo(mid, 7))),
    );
  });

  test('otherwise the quotes that break bounds are named, with the likely unit', () => {
    const text = inCoins('days,strike,right,bid,ask', terms);
    expect(() => readChain(text, { spot: SPOT })).toThrow(
      /break their bounds \(line 2: .*units of the underlying, such as BTC/,
    );
    expect(() => readChain(text)).toThrow(/break parity.*such as BTC/);
    expect(() => readChain(text.replace(/\n.*put.*/g, ''), carry)).toThrow(
      /line 2: .*units of the underlying/,
    );
    const cents = long('days,strike,right,bid,ask', (q) => [...terms(q), 100 * q.bid, 100 * q.ask]);
    expect(() => readChain(cents)).toThrow(/100 times too large/);
    expect(() => readChain(cents.replace(/\n.*put.*/g, ''), carry)).toThrow(/times too large/);
  });
});

test.each([
  [
    'everything at once',
    'expiry,strike,price\n2024-06-21,100,5',
    {},
    /--date[^]*--right[^]*--spot[^]*--rate[^]*--dividend-yield/,
  ],
  ['dividends for calls alone', calls, { spot: SPOT, rate: 0.03 }, /Give:\n- the dividend yield[^\n]*$/],
  ['a percentage for a rate', calls, { ...carry, rate: 3 }, /rate must be a decimal.*write 0\.03/],
  ['a rate and a curve', calls, { ...carry, curve: 'days,rate\n90,0.03' }, /not both/],
  ['an ambiguous date', calls, { ...carry, date: '01/02/2024' }, /YYYY-MM-DD/],
  ['a spot in another unit', calls, { ...carry, spot: 40 }, /strikes around 4000.*--spot/],
  ['a spot far from the forwards', plain(), { spot: 3000 }, /does not fit the forward/],
  ['a right that the file lacks', calls, { ...carry, right: 'put' }, /no puts/],
  [
    'calls given as puts',
    calls.replace('right', 'x').replaceAll('call', ''),
    { ...carry, right: 'put' },
    /--right/,
  ],
  [
    'calls and puts unmarked',
    plain().replace(/right|call|put/g, ''),
    { ...carry, right: 'call' },
    /add a column "right"/,
  ],
  [
    'rights swapped',
    plain().replace(/call|put/g, (right) => (right === 'put' ? 'call' : 'put')),
    {},
    /swapped/,
  ],
  ['a misspelt header', plain().replace('strike', 'strkie'), {}, /line 1.*"strkie"\. Did you mean "strike"/],
  ['times without a unit', 'expiry,strike,iv\n1,100,0.2\n3,100,0.2', carry, /days, months or years/],
  ['volatilities without a unit', 'days,strike,iv\n30,4000,3.1', carry, /decimals or percentages/],
  [
    'several days',
    'date,days,strike,iv\n2024-03-12,30,4000,0.2\n2024-03-13,29,4000,0.2',
    carry,
    /2 days.*--date 2024-03-13/,
  ],
  [
    'several underlyings',
    'ticker,days,strike,iv\nAAA,30,4000,0.2\nBBB,30,4100,0.2',
    carry,
    /"AAA" and "BBB"/,
  ],
  [
    'a date after every expiry',
    'expiry,strike,iv\n2024-03-12,4000,0.2',
    { ...carry, date: '2025-01-02' },
    /expired.*--date/,
  ],
])('refuses %s', (_, text, options, message) => {
  expect(() => readChain(text, options)).toThrow(InputError);
  expect(() => readChain(text, options)).toThrow(message);
});

test('a damaged file gives sound quotes or a message, never a crash', () => {
  const lines = long(
    'date,expiry,symbol,strike,type,bid,ask,spot',
    (q) => [TODAY, q.date, occ(q, q.right), q.strike, q.right, q.bid, q.ask, SPOT],
    generate({ strikes: [3800, 4200] }),
  ).split('\n');
  const junk = fc.constantFrom(
    '',
    '0',
    '-1',
    '1e300',
    '1e-300',
    'x',
    '1,5',
    '"',
    'put',
    '2024-01-01',
    '30',
    'NaN',
  );
  const edits = fc.array(fc.tuple(fc.nat(lines.length - 1), fc.nat(7), junk), { maxLength: 25 });
  fc.assert(
    fc.property(edits, fc.constantFrom({}, carry, { date: TODAY }), (changes, options) => {
      const cells = lines.map((line) => line.split(','));
      for (const [row, column, text] of changes) cells[row][column] = text;
      let chain;
      try {
        chain = readChain(cells.join('\n'), options);
      } catch (error) {
        if (error instanceof InputError) return;
        throw error;
      }
      for (const quote of chain.quotes) {
        for (const value of [quote.strike, quote.expiry, quote.forward, quote.discountFactor, quote.mid]) {
          expect(value > 0 && value < Infinity).toBe(true);
        }
        expect(forward(chain.market, quote.expiry) / quote.forward).toBeCloseTo(1, 9);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
}, 60_000);
