import { readCurves, readSwaptions } from '@kolmo/market/swaptions';
import { expect, test } from 'vitest';

const TERMS = [
  [0.5, 2],
  [0.5, 10],
  [5, 2],
  [5, 10],
];
const gridOf = (levels) =>
  TERMS.map(([expiry, tenor], i) => ({ expiry, tenor, volatility: expect.closeTo(levels[i], 12) }));
const NORMAL = {
  quoting: { type: 'bachelier' },
  swaptions: gridOf([0.0091, 0.0082, 0.0088, 0.0074]),
  rejected: [],
};
const LOGNORMAL = { quoting: { type: 'black' }, swaptions: gridOf([0.31, 0.24, 0.27, 0.2]), rejected: [] };

test.each([
  ['long', 'Expiry,Tenor,Normal vol (bp)\n6M,2Y,91\n6M,10Y,82\n5Y,2Y,88\n5Y,10Y,74'],
  [
    'long in decimals, shuffled',
    'vol,swap term,option term\n0.0074,10,5\n0.0091,2,0.5\n0.0088,2,5\n0.0082,10,0.5',
  ],
  ['long with labels', 'Swaption,Mid\n6Mx2Y,91\n6M10Y,82\n5 into 2,88\n5Y x 10Y,74'],
  ['a matrix', 'Tenor,24M,120M\n6M,91,82\n60M,88,74'],
  ['a matrix with bare tenors', 'Expiry,2,10\n6M,91,82\n5Y,88,74'],
  ['a matrix in months', 'Expiry (months),24,120\n6,91,82\n60,88,74'],
  ['a matrix on its side', ',6M,5Y\n2Y,91,88\n10Y,82,74'],
  ['a titled matrix in percent', 'Normal volatilities\n\n;2Y;10Y\n6M;0,91;0,82\n5Y;0,88;0,74'],
  ['wide', '6Mx2Y,6Mx10Y,5Yx2Y,5Yx10Y\n91,82,88,74'],
  ['JSON rows', '[{"Option Tenor":"6M","2Y":91,"10Y":82},{"Option Tenor":"5Y","2Y":88,"10Y":74}]'],
  ['nested JSON', '{"6M":{"2Y":91,"10Y":82},"5Y":{"2Y":88,"10Y":74}}'],
  ['a JSON matrix', '{"expiries":["6M","5Y"],"tenors":[2,10],"vols":[[91,82],[88,74]]}'],
])('reads normal volatilities from %s', (_, text) => {
  expect(readSwaptions(text, { quoting: 'normal' }).days).toMatchObject([NORMAL]);
});

test.each([
  ['a header', 'Expiry,Tenor,Vol (bp)\n6M,2Y,91\n6M,10Y,82\n5Y,2Y,88\n5Y,10Y,74'],
  ['a title', 'Normal volatilities\n\n;2Y;10Y\n6M;0,91;0,82\n5Y;0,88;0,74'],
  ['a unit', 'Expiry,Tenor,Vol (%)\n6M,2Y,0.91\n6M,10Y,0.82\n5Y,2Y,0.88\n5Y,10Y,0.74'],
  ['decimals', 'Expiry,2Y,10Y\n6M,0.0091,0.0082\n5Y,0.0088,0.0074'],
])('knows normal volatilities by %s', (_, text) => {
  expect(readSwaptions(text).days).toMatchObject([NORMAL]);
});

test.each([
  ['a unit', 'Expiry,Tenor,Vol (%)\n6M,2Y,31\n6M,10Y,24\n5Y,2Y,27\n5Y,10Y,20', {}],
  ['an option, in decimals', 'Expiry,2Y,10Y\n6M,0.31,0.24\n5Y,0.27,0.2', { quoting: 'lognormal' }],
  ['percent signs', 'Expiry,2Y,10Y\n6M,31%,24%\n5Y,27%,20%', {}],
  ['a title', 'Black volatilities\nExpiry,2Y,10Y\n6M,31,24\n5Y,27,20', {}],
  ['an option', 'Expiry,2Y,10Y\n6M,31,24\n5Y,27,20', { quoting: 'lognormal' }],
])('knows lognormal volatilities by %s', (_, text, options) => {
  expect(readSwaptions(text, options).days).toMatchObject([LOGNORMAL]);
});

const HISTORY =
  'Normal volatilities\nDate,Expiry,2Y,10Y\n2031-03-05,6M,91,82\n2031-03-05,5Y,88,74\n2031-03-04,6M,90,x\n2031-03-04,5Y,,75';

test('gives a history oldest first, with its bad cells, and reads its own JSON back', () => {
  const { days } = readSwaptions(HISTORY);
  expect(days[1]).toMatchObject({ date: '2031-03-05', ...NORMAL });
  expect(days[0].rejected.map(({ line, kind }) => `${line} ${kind}`)).toEqual(['5 unreadable', '6 no-quote']);
  expect(readSwaptions(HISTORY, { date: '2031-03-05' }).days).toEqual([days[1]]);
  expect(readSwaptions(JSON.stringify({ days })).days[1]).toMatchObject({ date: '2031-03-05', ...NORMAL });
});

test.each([
  ['strike', '3.5', { strike: 0.035 }],
  ['offset (bp)', '-50', { strikeOffset: -0.005 }],
  ['strike', '-50', { strikeOffset: -0.005 }],
])('reads the %s %s', (name, cell, expected) => {
  const { swaptions } = readSwaptions(`expiry,tenor,${name},normal vol\n1Y,5Y,${cell},90\n2Y,5Y,ATM,91`)
    .days[0];
  expect(swaptions).toEqual([
    { line: 2, expiry: 1, tenor: 5, volatility: 0.009, ...expected },
    { line: 3, expiry: 2, tenor: 5, volatility: 0.0091 },
  ]);
});

test.each([
  ['Expiry,2Y,10Y\n6M,0.31,0.24\n5Y,0.27,0.2', {}, /could be lognormal or normal.*--quoting/],
  ['Expiry,2Y,10Y\n6M,41,34\n5Y,37,30', {}, /could be lognormal or normal.*--quoting/],
  ['Expiry,2Y,10Y\n6M,91,82\n5Y,68,64', {}, /could be lognormal or normal.*--quoting/],
  ['expiry,tenor,shifted vol\n1Y,5Y,0.2', {}, /--shift/],
  ['expiry,tenor,normal vol\n1Y,5Y,90\n12M,5Y,91', {}, /line 3.*another volatility on line 2/],
  ['expiry,tenor,type,vol\n1Y,5Y,normal,90\n2Y,5Y,black,30', {}, /both lognormal and normal/],
  ['expiry,tenor,normal vol (bp/day)\n1Y,5Y,5.6', {}, /basis points a day/],
  ['strike,expiry,price\n100,1,5', {}, /no swaptions were found/],
  ['{"6M": {"2Y": 91', {}, /not valid JSON/],
  [HISTORY, { date: '2031-03-07' }, /from 2031-03-04 to 2031-03-05, but none/],
])('refuses %j', (text, options, message) => {
  expect(() => readSwaptions(text, options)).toThrow(message);
});

test('tells the swaption at the money from the one struck at 0', () => {
  const [{ swaptions }] = readSwaptions('expiry,tenor,strike,normal vol\n1Y,5Y,0%,82\n1Y,5Y,ATM,80').days;
  expect(swaptions.map(({ strike }) => strike)).toEqual([undefined, 0]);
});

test('reads the curve of each day', () => {
  const curveOn = readCurves(
    'date,years,rate\n2031-03-04,1,0.02\n2031-03-04,5,0.03\n2031-03-05,1,0.021\n2031-03-05,5,0.032',
  );
  expect(curveOn('2031-03-04').curve).toEqual({ times: [1, 5], rates: [0.02, 0.03] });
  expect(curveOn('2031-03-05').curve).toEqual({ times: [1, 5], rates: [0.021, 0.032] });
  expect(() => curveOn('2031-04-01')).toThrow(/none for 2031-04-01/);
});

test('reads JSON in UTF-16, and refuses JSON that would make a huge table', () => {
  const text = '\ufeff{"6M":{"2Y":91,"10Y":82},"5Y":{"2Y":88,"10Y":74}}';
  expect(readSwaptions(Buffer.from(text, 'utf16le'), { quoting: 'normal' }).days).toMatchObject([NORMAL]);
  const records = Array.from({ length: 3000 }, (_, k) => ({ [`field ${k}`]: 1 }));
  expect(() => readSwaptions(JSON.stringify(records))).toThrow(/limit of 5,000,000 cells/);
});
