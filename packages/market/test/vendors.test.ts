import { readChain } from '@kolmo/market/chain';
import { expect, test } from 'vitest';
import { generate, long, plain, smileAt, SPOT, TODAY, wide, YIELD } from './generate.js';

// Three Fridays, in April, June and December.
const rows = generate({ days: [38, 101, 283] });
const dated = { date: TODAY };
const market = { ...dated, spot: SPOT, rate: 0.03, dividendYield: YIELD };
const each = (header, cells) => long(header, cells, rows);
const both = (header, cells) => wide(header, cells, rows);
const sides = (r) => [r.call.bid, r.call.ask, r.put.bid, r.put.ask];
const letter = (q) => q.right[0].toUpperCase();
const spelt = ({ date }, locale, month = 'short') =>
  new Date(date)
    .toLocaleDateString(locale, { day: 'numeric', month, year: 'numeric', timeZone: 'UTC' })
    .replace(',', '');
const timed = (name, perDay) =>
  each(`${name},strike,right,mid`, (q) => [q.days * perDay, q.strike, q.right, q.mid]);
const described = (name) => [each('Description,Mid', (q) => [name(q), q.mid]), dated];

const LAYOUTS = {
  'the older NSE daily file': [
    each('SYMBOL,EXPIRY_DT,STRIKE_PR,OPTION_TYP,CLOSE,SETTLE_PR,TIMESTAMP', (q) => [
      'IDX',
      q.date,
      q.strike,
      `${letter(q)}E`,
      1,
      q.mid,
      TODAY,
    ]),
  ],
  'the newer NSE daily file': [
    each('TradDt,TckrSymb,XpryDt,StrkPric,OptnTp,UndrlygPric,SttlmPric', (q) => [
      TODAY,
      'IDX',
      q.date,
      q.strike,
      `${letter(q)}E`,
      SPOT,
      q.mid,
    ]),
  ],
  German: [
    each('Handelstag,Fälligkeit,Art,Basispreis,Abrechnungspreis', (q) => [
      '12. März 2024',
      spelt(q, 'de'),
      q.right,
      q.strike,
      q.mid,
    ]),
  ],
  French: [
    each("Échéance,Type,Prix d'exercice,Achat,Vente", (q) => [
      spelt(q, 'fr', 'long'),
      q.right,
      q.strike,
      q.bid,
      q.ask,
    ]),
    dated,
  ],
  'flattened JSON': [
    each(
      'details.contract_type,details.expiration_date,details.strike_price,underlying.bid,last_quote.bid,last_quote.ask',
      (q) => [q.right, q.date, q.strike, SPOT, q.bid, q.ask],
    ),
    dated,
  ],
  'a header of two rows': [
    `Expiry,Strike,Call,,Put,\n${both(',,Bid,Ask,Bid,Ask', (r) => [r.date, r.strike, ...sides(r)])}`,
    dated,
  ],
  'merged expiry cells': [
    both('Expiry,Strike,Bid (Call),Ask (Call),Bid (Put),Ask (Put)', (r) => [
      r.strike === 3600 ? r.date : '',
      r.strike,
      ...sides(r),
    ]),
    dated,
  ],
  'bare dates as headings': [
    [38, 101, 283]
      .map((days) => rows.filter((row) => row.days === days))
      .map(
        (some) =>
          `${spelt(some[0], 'en-US')}\n${wide('Strike,C Bid,C Ask,P Bid,P Ask', (r) => [r.strike, ...sides(r)], some)}`,
      )
      .join('\n\n'),
    dated,
  ],
  'sizes and volatilities in brackets': [
    each('days,strike,right,Bid (size),Bid (IV),Ask (IV),Bid,Ask', (q) => [
      q.days,
      q.strike,
      q.right,
      5,
      19,
      21,
      q.bid,
      q.ask,
    ]),
  ],
  "the underlying's price as Price": [
    each('Price,days,strike,right,Last', (q) => [SPOT, q.days, q.strike, q.right, q.mid]),
  ],
  'one ambiguous day, settled by --date': [
    each('date,expiry,strike,right,mid', (q) => ['3/12/2024', q.date, q.strike, q.right, q.mid]),
    dated,
  ],
  hours: [timed('Time to expiry (hours)', 24)],
  minutes: [timed('Minutes to expiry', 1440)],
  'trading days': [timed('Maturity (trading days)', 252 / 365)],
  'descriptions with the month first': described(
    (q) => `IDX ${spelt(q, 'en-US').replace(' 2024', " '24")} $${q.strike} ${q.right}`,
  ),
  'descriptions with the day first': described((q) => `IDX ${spelt(q, 'en-GB')} ${q.strike} ${letter(q)}`),
  'descriptions with US dates': described(
    (q) => `IDX ${q.date.slice(5).replace('-', '/')}/2024 ${q.strike}.00 ${letter(q)}`,
  ),
};

const contracts = ({ quotes, rejected }) =>
  [...quotes, ...rejected].map(
    ({ right, strike, expiry, mid }) => `${right} ${strike} ${expiry?.toFixed(8)} ${mid?.toFixed(6)}`,
  );

test.each(Object.keys(LAYOUTS))('reads %s as the plain chain', (name) => {
  expect(contracts(readChain(...LAYOUTS[name]))).toEqual(contracts(readChain(plain(rows))));
});

test('asks for the expiry of a file that names none, and for no other', () => {
  const first = rows.slice(0, 5);
  const text = `CALLS,,PUTS\n${wide('BID,ASK,BID,ASK,STRIKE', (r) => [...sides(r), r.strike], first)}`;
  const options = { ...dated, expiry: first[0].date };
  expect(() => readChain(text, dated)).toThrow('--expiry');
  expect(contracts(readChain(text, options))).toEqual(contracts(readChain(plain(first))));
  expect(() => readChain(plain(), options)).toThrow('leave out --expiry');
});

const smile = (header, strike, volatility = (r) => smileAt(r.strike)) =>
  both(`days,${header}`, (r) => [r.days, strike(r), volatility(r)]);
const withRate = (name, rate) =>
  each(`days,strike,right,mid,${name}`, (q) => [q.days, q.strike, q.right, q.mid, rate]);

test('reads strikes headed in percent, and rates in basis points', () => {
  expect(
    readChain(
      smile('Strike (%),iv', (r) => r.strike / 40),
      market,
    ).quotes[0].strike,
  ).toBe(3600);
  expect(readChain(withRate('rate (bp)', 310)).market.rate.rates[0]).toBe(0.031);
});

test("rejects a vendor's placeholder for a volatility", () => {
  const text = smile(
    'strike,iv',
    (r) => r.strike,
    (r) => (r === rows[0] ? 999 : 0.2),
  );
  expect(readChain(text, market).rejected).toMatchObject([{ line: 2, kind: 'out-of-bounds' }]);
});

test('says when parity contradicts the rate', () => {
  expect(readChain(plain(), { rate: 0.09 }).notes.join()).toMatch(/9%, but put-call parity implies 4%/);
  expect(readChain(plain(), { rate: 0.035 }).notes.join()).not.toMatch(/check the rate/);
});

test.each([
  [smile('moneyness,iv', (r) => Math.log(r.strike / SPOT)), 'not strike over spot'],
  [smile('Moneyness (S/K),iv', (r) => SPOT / r.strike), 'not strike over spot'],
  [smile('Moneyness (K/F),iv', (r) => r.strike / SPOT), 'not strike over spot'],
  [
    smile(
      'strike,IV (bp)',
      (r) => r.strike,
      () => 80,
    ),
    'normal volatilities',
  ],
  [each('days,strike,right,Vol,OI', (q) => [q.days, q.strike, q.right, 35, 900]), 'no column holds quotes'],
  [
    each('days,strike,right,bid,aks,last', (q) => [q.days, q.strike, q.right, q.bid, q.ask, 1]),
    'Did you mean "ask"?',
  ],
  [
    each('expiry,strike,right,mid', (q) => [q.date.slice(2), q.strike, q.right, q.mid]),
    'may have its year first',
  ],
  [
    each('expiry,strike,right,mid', (q) => ['Apr 24', q.strike, q.right, q.mid]),
    'line 2: column "expiry" has "Apr 24"',
  ],
])('refuses what it would misread (%#)', (text, message) => {
  expect(() => readChain(text, market)).toThrow(message);
});

test('refuses a rate that may be a small percentage', () => {
  expect(() => readChain(withRate('rate', 0.15))).toThrow('could be decimals or percentages');
  const undiscounted = both('years,strike,call,put', (r) => [r.time, r.strike, 500 + SPOT - r.strike, 500]);
  expect(() => readChain(undiscounted, { rate: 0.5 })).toThrow('If you meant 0.5%, give --rate 0.005');
});
