import { readTable } from '@kolmo/io';
import { writeCsv, writeParquet } from '@kolmo/io/write';
import { describeTrades, priceFile, tradeRows, tradesFile, tradesJob } from '@kolmo/jobs';
import { tradesReport } from '@kolmo/jobs/report';
import { price } from '@kolmo/pricing';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

const market = { date: '2027-01-04', spot: 100, rate: 0.05 };
const model = { type: 'black-scholes', volatility: 0.2 };
const JOB = { market, model };
/** Black and Scholes at the money, for one year. */
const CALL = 10.450583572185565;
const PUT = CALL - 100 + 100 * Math.exp(-0.05);

const run = (contents, job = JOB, options) => tradesJob(job, { name: 'trades.csv', contents }, options);
const rowsOf = async (...args) => tradeRows(await run(...args));

test.each([
  'type,right,strike,expiry\neuropean,call,100,1',
  'Option Type,K,Maturity\nC,100,1Y',
  'Style;Put/Call;Strike Price;Expiry Date;Vol\nEU;Call;100,00;04.01.2028;20,0 %',
  'Product,Strike,Expiration,Implied Vol (%)\nEuropean Call Option,$100,4-Jan-28,20',
  'Book of 4 January\n\ncp,strike,expiry,rate\nc,100,46756,500bp',
  'cp\tstrike\tDays to expiry\tvol\nC\t100\t365\tNA',
  'cp,strike,expiry\nC,100,20280104',
  'cp,strike,expiry\nC,100,2028-01-04 00:00:00',
])('%j is the same call', async (table) => {
  expect((await rowsOf(table))[0].price).toBeCloseTo(CALL, 12);
});

test('blank cells take the job’s values, and filled ones replace them', async () => {
  const job = { ...JOB, product: { type: 'barrier', barrierType: 'down-and-out', barrier: 80, expiry: 1 } };
  const rows = await rowsOf(
    'type,strike,spot,vol,barrier\nC,100,,,\nC,100,105,30%,90\nDigital P,100,,,',
    job,
  );
  const product = { ...job.product, right: 'call', strike: 100 };
  const alone = [
    { ...JOB, product },
    {
      market: { ...market, spot: 105 },
      model: { ...model, volatility: 0.3 },
      product: { ...product, barrier: 90 },
    },
    { ...JOB, product: { type: 'digital', right: 'put', strike: 100, expiry: 1 } },
  ];
  for (const [i, trade] of alone.entries()) {
    const found = await price({ ...trade, greeks: true });
    expect(rows[i]).toMatchObject({ price: found.price, delta: found.greeks.delta, method: found.method });
  }
});

test.each(['0.5; 1', '0.5 1', '"0.5,1"', '"[0.5, 1]"', '2', `"[0.5, '4 Jan 2028']"`])(
  'the fixings %s are a list',
  async (cell) => {
    const product = { type: 'asian', average: 'geometric', right: 'call', strike: 100, expiry: 1 };
    const [row] = await rowsOf(`id,strike,fixings\nA,100,${cell}`, { ...JOB, product });
    expect(row.price).toBe((await price({ ...JOB, product: { ...product, fixings: [0.5, 1] } })).price);
  },
);

test('rate products need no spot, and show their par rates', async () => {
  const job = { market: { date: market.date, rate: 0.03 }, model: { type: 'bachelier' } };
  const table = `Product,Pay/Rec,Expiry,Tenor,Strike,Vol (bp),Notional
Swaption,Pay,1Y,5Y,ATM,85,"1,000,000"
Swaption,Rec,1Y,5Y,ATM,85,"1,000,000"
ZCB,,2028-01-04,,,,100`;
  const [payer, receiver, bond] = await rowsOf(table, job);
  expect(payer.price).toBeCloseTo((1e6 * payer.annuity * 0.0085) / Math.sqrt(2 * Math.PI), 6);
  expect(receiver.price).toBeCloseTo(payer.price, 6);
  expect(bond.price).toBeCloseTo(100 * Math.exp(-0.03), 12);
});

test('the present value has the quantity, the direction and the multiplier', async () => {
  const result = await run('cp,strike,expiry,Buy/Sell,Qty,Multiplier\nC,100,1,Buy,3,100\nP,100,1,Sell,2,10');
  expect(result.presentValue).toBeCloseTo(300 * CALL - 20 * PUT, 9);
});

test.each([
  ['european,C,abc,1,,1', /"strike": product.strike must be a finite number/],
  ['european,C,100,2026-01-01,,1', /not be before market.date/],
  ['european,C,100,1,20,1', /percentage, write 0.2/],
  ['european,C,100,1,#N/A,1', /"vol".*#N\/A/],
  ['european,C,95%,1,,1', /must be a price/],
  ['amercan,C,100,1,,1', /Did you mean "american"/],
  ['european put,C,100,1,,1', /both put and call/],
  [',C,100,1,,1', /type of product/],
  ['european,C,100,1,,many', /not a number/],
  ['european,C,1,000,1,,1', /7 cells/],
])('the row %s fails alone, and leaves no total', async (row, reason) => {
  const good = 'european,C,100,1,,2';
  const result = await run(['type,cp,strike,expiry,vol,qty', good, '', row, good].join('\n'));
  expect(result.failures).toEqual([{ row: 1, line: 4, reason: expect.stringMatching(reason) }]);
  expect(tradeRows(result)[1]).toMatchObject({ price: null, presentValue: null, delta: null, line: 4 });
  expect(result.presentValue).toBeNull();
  expect(result.pricedTotal.presentValue).toBeCloseTo(4 * CALL, 10);
  expect(JSON.stringify(describeTrades(result))).toContain('Line 4');
});

test('a letter means what its column makes it', async () => {
  const table = 'Instrument,Style,B/S,C/P,Strike,Expiry,Exercise dates\nA,E,S,C,100,1,\nA,B,B,C,100,1,4';
  const [european, bermudan] = await rowsOf(table);
  expect(european.presentValue).toBeCloseTo(-CALL, 12);
  // Without dividends, a call is never exercised early.
  expect(bermudan).toMatchObject({ method: 'finite-difference', presentValue: expect.closeTo(CALL, 3) });
});

test('"European" replaces the job’s product as a type, but not as a style', async () => {
  const job = { ...JOB, product: { type: 'digital', right: 'call', strike: 100, expiry: 1 } };
  const [plain, digital] = await rowsOf('Product,Style,Qty\nEuropean,,1\n,European,1', job);
  expect(plain.price).toBeCloseTo(CALL, 12);
  expect(digital.price).toBe((await price(job)).price);
});

test('a trade that expires today says that no hours were counted', async () => {
  const [row] = await rowsOf('cp,strike,expiry\nC,90,2027-01-04');
  expect(row).toMatchObject({ price: 10, notes: expect.stringContaining('time of day') });
});

test('a term that the product lacks fails the row', async () => {
  const [row] = await rowsOf('cp,strike,expiry,barrier\nC,100,1,90');
  expect(row.reason).toMatch(/european product has no barrier/);
});

test.each(['volatilty', 'Mid Vol', 'Dividend', 'Quanity', 'spot_px', 'Stlye'])(
  'a column named %s is refused, until the job says what it is',
  async (name) => {
    const table = `cp,strike,expiry,${name}\nC,100,1,${name === 'Stlye' ? 'American' : 0.3}`;
    await expect(run(table)).rejects.toThrow(/line 1: column .* looks like/);
    expect((await rowsOf(table, { ...JOB, columns: { [name]: null } }))[0].price).toBeCloseTo(CALL, 12);
  },
);

test('the usual columns of a blotter are carried through', async () => {
  const names =
    `Trade ID,Trade Date,Settlement Date,Trader,Book,Portfolio,Counterparty,Account,Client,Ticker,Symbol,\
Underlying,Instrument,Currency,CCY,Status,Strategy,Comment,Premium,Volume,Exchange,ISIN,Broker,Ref,Description,\
Region,Country,Entity,Cost,Bid,Ask,Mid,Last,Fee,Value,Sector,Owner,Tag,Code,Group,Desk`.split(',');
  const [row] = await rowsOf(`${names},cp,strike,expiry\n${names.map(() => 'x7')},C,100,1`);
  for (const name of names) expect(row[name]).toBe('x7');
});

test('a job can name a column’s field, and a Greek is not taken for a parameter', async () => {
  const [row] = await rowsOf('cp,level,expiry\nC,100,1', { ...JOB, columns: { level: 'strike' } });
  expect(row.price).toBeCloseTo(CALL, 12);
  const heston = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
  const job = { market, model: heston, product: { right: 'call', expiry: 1 } };
  await expect(run('strike,rho\n100,0.5', job)).rejects.toThrow(/Name it model.rho/);
  const product = { type: 'european', right: 'call', strike: 100, expiry: 1 };
  const alone = await price({ market, model: { ...heston, rho: 0.5 }, product });
  expect((await rowsOf('strike,model.rho\n100,0.5', job))[0].price).toBeCloseTo(alone.price, 10);
  expect((await rowsOf('strike,vol\n100,0.5', job))[0].reason).toMatch(/heston model has no volatility/);
});

test('ids stay text, no cell becomes a formula, and the output can be priced again', async () => {
  const { table } = await run('id,note,price,cp,strike,expiry\n007,=1+1,9.5,C,100,1');
  const csv = writeCsv(table);
  expect(readTable(csv).cellsOf(0).slice(0, 3)).toEqual(['007', "'=1+1", '9.5']);
  expect(readTable(csv).names).toContain('input price');
  for (const saved of [csv, await writeParquet(table)]) {
    expect((await rowsOf(saved))[0]).toMatchObject({ id: '007', price: expect.closeTo(CALL, 12) });
  }
});

test('a fault in the job is found there, and not in every row', async () => {
  const table = { name: 'trades.csv', contents: 'cp,strike,expiry\nC,100,1' };
  const faulty = (changes) =>
    tradesFile({ name: 'job', contents: JSON.stringify({ ...JOB, ...changes }) }, table);
  await expect(faulty({ market: { ...market, rate: 5 } })).rejects.toThrow(/^job, line 1.*market.rate/);
  await expect(faulty({ product: { rebat: 1 } })).rejects.toThrow(/Did you mean "rebate"/);
  await expect(faulty({ model: { ...model, volatility: 20 } })).rejects.toThrow(
    /^job, line 1.*model.volatility/,
  );
});

test.each([{}, { dayCount: 'Act/360' }])(
  'a curve from a file discounts as it says, with %j',
  async (dating) => {
    const job = {
      market: { date: market.date, ...dating },
      product: { type: 'zero-bond', maturity: '2028-01-04' },
    };
    const curve = { name: 'curve.csv', contents: 'date,discount factor\n2028-01-04,0.97\n2030-01-04,0.88' };
    const result = await priceFile({ name: 'job', contents: JSON.stringify(job) }, { curve });
    expect(result.price).toBeCloseTo(0.97, 12);
  },
);

test('a long table keeps its order, reports progress and can be cancelled', async () => {
  const strikes = Array.from({ length: 9000 }, (_, i) => 50 + i / 100);
  const table = `cp,expiry,strike\n${strikes.map((strike) => `C,1,${strike}`).join('\n')}`;
  const shares = [];
  const result = await run(table, JOB, { onProgress: ({ fraction }) => shares.push(fraction) });
  const prices = result.table.get('price');
  expect(prices[5000]).toBeCloseTo(CALL, 12);
  expect(prices.every((value, i) => i === 0 || value < prices[i - 1])).toBe(true);
  expect(shares).toEqual([8192 / 9000, 1]);

  const controller = new AbortController();
  const cancelled = run(table, JOB, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
});

test('the report keeps a cell as text', async () => {
  const html = await tradesReport(
    await run('id,cp,strike,expiry\n<script>,C,100,1\nb,<img>,100,1'),
    'trades.csv',
  );
  expect(html).toContain('&lt;script&gt;');
  expect(html).not.toMatch(/<script|<img/);
});

test.each([
  ['cp,strike,expiry,vol\nC,100,1,8.5', /is 850%.*"vol \(%\)"/],
  ['cp,strike,expiry,Div Yield\nC,100,1,0.8', /is 80%/],
  ['type,coupon,maturity\nbond,0.75,5Y', /is 75%/],
  ['type,strike,tenor\npayer swap,0.5,5Y', /is 50%/],
  ['type,coupon,maturity,frequency\nbond,4%,5Y,2', /payments a year/],
  ['type,coupon,maturity,Notional (USD mm)\nbond,4%,5Y,25', /unit "mm"/],
  ['cp,strike,Expiry (weeks)\nC,100,4', /unit "weeks"/],
  ['cp,strike,Expiry (business days)\nC,100,21', /unit "business"/],
])('%j fails, where a price would be of another trade', async (table, reason) => {
  expect((await run(table)).failures[0]?.reason).toMatch(reason);
});

test.each([
  ['cp,strike,expiry,Am/Eu\nP,100,1,American', /name it "type"/],
  ['cp,strike,expiry,qty,Action\nP,100,1,5,Sell', /name it "direction"/],
  ['Ticker,cp,strike,expiry\nAAA,C,100,1\nBBB,C,100,1', /both AAA and BBB/],
])('%j stops, where a column would go unread', async (table, reason) => {
  await expect(run(table)).rejects.toThrow(reason);
});

test('harmless units, symbols and descriptions are read as they were meant', async () => {
  const table =
    'Symbol,Text,cp,Strike (K),Expiry (dd/mm/yyyy),vol\nAAA280104C100,Call,C,100,1Y,20%\nAAA 4 Jan,Put,P,100,2028-01-04,0.2';
  expect((await rowsOf(table)).map((row) => row.price)).toEqual([
    expect.closeTo(CALL, 12),
    expect.closeTo(PUT, 12),
  ]);
});

test('days to expiry count the hours that dates do', async () => {
  const job = { model, market: { ...market, date: '2027-01-04T10:00', expiryTime: '16:00' } };
  const pricesOf = async (table) => (await rowsOf(table, job)).map((row) => row.price);
  expect(await pricesOf('cp,strike,DTE\nC,100,0\nC,100,1')).toEqual(
    await pricesOf('cp,strike,expiry\nC,100,2027-01-04\nC,100,2027-01-05'),
  );
});
