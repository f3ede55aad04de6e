import { discountFactor, forward, marketSchema } from '@kolmo/market';
import { readChain } from '@kolmo/market/chain';
import { describe, expect, test } from 'vitest';
import {
  discountAt,
  forwardAt,
  generate,
  long,
  occ,
  plain,
  rateAt,
  smileAt,
  SPOT,
  TODAY,
  wide,
  YIELD,
} from './generate.js';

const rows = generate();
const american = (date) => date.replace(/(.{4})-(..)-(..)/, '$2/$3/$1');
const oldCboe = ({ date, strike }, offset) =>
  `24 Xxx ${strike}.00 (IDX${date.slice(2, 4)}${date.slice(8)}${String.fromCharCode(64 + offset + Number(date.slice(5, 7)))}${strike}-E)`;
const sides = (r) => [r.call.bid, r.call.ask, r.strike, r.put.bid, r.put.ask];
const ofExpiry = (days) => rows.filter((row) => row.days === days);

const LAYOUTS = {
  plain: [plain()],
  'semicolons and decimal commas': [plain().replaceAll(',', ';').replaceAll('.', ',')],
  'years and mid prices': [long('K,T,CP,Premium', (q) => [q.strike, q.time, q.right[0], q.mid])],
  tenors: [long('Tenor,Strike,is_call,Mid', (q) => [`${q.days}D`, q.strike, q.right === 'call', q.mid])],
  'side by side under titles': [
    `Index,Last: ${SPOT}\n"Date: March 12, 2024, 8:47 PM EDT"\n` +
      wide('Expiration Date,Calls,Bid,Ask,Vol,Strike,Puts,Bid,Ask,Vol', (r) => [
        american(r.date),
        occ(r, 'call'),
        r.call.bid,
        r.call.ask,
        7,
        r.strike,
        occ(r, 'put'),
        r.put.bid,
        r.put.ask,
        7,
      ]),
  ],
  'old CBOE symbols': [
    `IDX (AN INDEX),${SPOT},+1.5,\nMar 12 2024 @ 17:00 ET,\n` +
      wide('Calls,Bid,Ask,Puts,Bid,Ask,', (r) => [
        oldCboe(r, 0),
        r.call.bid,
        r.call.ask,
        oldCboe(r, 12),
        r.put.bid,
        r.put.ask,
        '',
      ]),
  ],
  'group names above': [
    `,CALLS,,,PUTS,\n${wide('DTE,Bid,Ask,Strike,Bid,Ask', (r) => [r.days, ...sides(r)])}`,
  ],
  'unmarked, puts on the left': [
    wide('DTE,Ask,Bid,Strike,Ask.1,Bid.1', (r) => [r.days, ...sides(r).reverse()]),
  ],
  'prefixed names in brackets': [
    wide(
      '[QUOTE_DATE], [UNDERLYING_LAST], [EXPIRE_DATE], [C_BID], [C_ASK], [STRIKE], [P_BID], [P_ASK]',
      (r) => [TODAY, SPOT, r.date, ...sides(r)],
    ),
  ],
  'abbreviated names': [
    wide('trade_date,stkPx,expirDate,cBidPx,cAskPx,strike,pBidPx,pAskPx', (r) => [
      TODAY,
      SPOT,
      r.date,
      ...sides(r),
    ]),
  ],
  'a price column for each right': [
    wide('Maturity (years),Strike,Call,Put', (r) => [r.time, r.strike, r.call.mid, r.put.mid]),
  ],
  'symbols only': [long('ticker,bid,ask', (q) => [`O:${occ(q, q.right)}`, q.bid, q.ask]), { date: TODAY }],
  'Bloomberg tickers': [
    long('Security,PX_BID,PX_ASK', (q) => [
      `IDX US ${american(q.date).replace('/202', '/2')} ${q.right[0]}${q.strike} Index`,
      q.bid,
      q.ask,
    ]),
    { date: TODAY },
  ],
  OptionMetrics: [
    long('secid,date,exdate,cp_flag,strike_price,best_bid,best_offer,impl_volatility', (q) => [
      108105,
      TODAY.replaceAll('-', ''),
      q.date.replaceAll('-', ''),
      q.right[0].toUpperCase(),
      q.strike * 1000,
      q.bid,
      q.ask,
      0.2,
    ]),
  ],
  'OptionMetrics with strikes already divided': [
    long('date,exdate,cp_flag,strike_price,best_bid,best_offer', (q) => [
      TODAY,
      q.date,
      q.right[0],
      q.strike,
      q.bid,
      q.ask,
    ]),
  ],
  'one day of several': [
    long('date,expiry,strike,type,bid,ask', (q) => [TODAY, q.date, q.strike, q.right, q.bid, q.ask]) +
      '\n2024-03-13,2024-04-19,4000,call,1,2',
    { date: TODAY },
  ],
  'calls above puts': [
    ['call', 'put']
      .map(
        (right) =>
          `${right}s\n${long('Days,Strike,Bid,Ask', (q) => [q.days, q.strike, q.bid, q.ask], rows, [right])}`,
      )
      .join('\n\n'),
  ],
  'a section for each expiry': [
    [38, 101, 374]
      .map(
        (days) =>
          `Expiry: ${ofExpiry(days)[0].date}\n${wide('Call Bid,Call Ask,Strike,Put Bid,Put Ask', sides, ofExpiry(days))}`,
      )
      .join('\n'),
    { date: TODAY },
  ],
};

describe('every layout gives the quotes, forwards and rates that it was made from', () => {
  test.each(Object.entries(LAYOUTS))('%s', (_, [text, options]) => {
    const chain = readChain(text, options);
    expect(chain.rejected).toEqual([]);
    expect(chain.quotes).toHaveLength(2 * rows.length);
    for (const quote of chain.quotes) {
      const row = rows.find(
        ({ strike, time }) => strike === quote.strike && Math.abs(time - quote.expiry) < 1e-12,
      );
      expect(quote.unit).toBe('price');
      expect(quote.mid).toBeCloseTo(row[quote.right].mid, 9);
      expect(quote.forward).toBeCloseTo(forwardAt(row.time), 7);
      expect(quote.discountFactor).toBeCloseTo(discountAt(row.time), 9);
      expect(forward(chain.market, quote.expiry)).toBeCloseTo(quote.forward, 8);
      expect(discountFactor(chain.market, quote.expiry)).toBe(quote.discountFactor);
    }
    expect(marketSchema.safeParse(chain.market).success).toBe(true);
  });
});

describe('volatility quotes', () => {
  const market = {
    spot: SPOT,
    dividendYield: YIELD,
    curve: { times: [0, 2], rates: [rateAt(0), rateAt(2)] },
  };
  const strikes = [3600, 3800, 4000, 4200, 4400];
  const matrix = (header, label, scale = 1) =>
    [
      header,
      ...strikes.map((strike) => [label(strike), ...Array(3).fill(scale * smileAt(strike))].join()),
    ].join('\n');
  const dates = [38, 101, 374].map((days) => ofExpiry(days)[0].date);

  test.each(
    Object.entries({
      decimals: wide('days,strike,implied_vol', (r) => [r.days, r.strike, smileAt(r.strike)]),
      percentages: wide('days,strike,IV', (r) => [r.days, r.strike, 100 * smileAt(r.strike)]),
      'percent signs': wide('days,strike,Vol', (r) => [r.days, r.strike, `${100 * smileAt(r.strike)}%`]),
      'named bid and ask': wide('days,strike,Bid,Ask', (r) => [
        r.days,
        r.strike,
        smileAt(r.strike) - 0.01,
        smileAt(r.strike) + 0.01,
      ]),
      'a matrix by days': matrix('Strike,38,101,374', String),
      'a matrix by dates, in percent': matrix(`,${dates}`, String, 100),
      'a matrix by moneyness': matrix('Moneyness,38D,101D,374D', (strike) => `${strike / 40}%`),
      'a matrix with strikes along the top': [
        `Expiry,${strikes}`,
        ...dates.map((date) => `${date},${strikes.map(smileAt)}`),
      ].join('\n'),
    }),
  )('%s', (_, text) => {
    const { quotes } = readChain(text, { ...market, date: TODAY });
    expect(quotes).toHaveLength(rows.length);
    for (const quote of quotes) {
      expect(quote.unit).toBe('volatility');
      expect(quote.mid).toBeCloseTo(smileAt(quote.strike), 12);
      expect(quote.forward).toBeCloseTo(forwardAt(quote.expiry), 8);
      expect(quote.right).toBe(quote.strike < quote.forward ? 'put' : 'call');
    }
  });

  test('with their forwards need no flags, but their market is not fit for pricing', () => {
    const text = wide('T,strike,iv,Fwd', (r) => [r.time, r.strike, smileAt(r.strike), forwardAt(r.time)]);
    expect(readChain(text).marketNeeds).toContain('--rate');
    const { market: implied, marketNeeds } = readChain(text, { curve: market.curve, dividendYield: YIELD });
    expect(marketNeeds).toEqual([]);
    expect(implied.spot).toBeCloseTo(SPOT, 8);
  });

  test('a matrix of call prices is not mistaken for them', () => {
    const text = [
      'Strike,38,101,374',
      ...strikes.map((strike) =>
        [strike, ...rows.filter((r) => r.strike === strike).map((r) => r.call.mid)].join(),
      ),
    ].join('\n');
    expect(() => readChain(text, market)).toThrow(/--right/);
    expect(readChain(text, { ...market, right: 'call' }).quotes[0]).toMatchObject({
      unit: 'price',
      mid: rows[0].call.mid,
    });
  });
});
