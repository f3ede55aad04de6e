// Each reader of tables that a user can reach: a clean sample, and the figures that it reads from a file.
import { predictJob, priceFile, tradesFile, trainJob } from '@kolmo/jobs';
import { readBacktest } from '@kolmo/jobs/backtest';
import { dependenceFile } from '@kolmo/jobs/dependence';
import { exposureJob } from '@kolmo/jobs/exposure';
import { readRiskJob } from '@kolmo/jobs/risk';
import { evaluateTextJob, readEntities, scoreTextJob } from '@kolmo/jobs/text';
import { loadTable } from '@kolmo/io';
import { chainDays, loadChain, readChain } from '@kolmo/market/chain';
import { loadCurves, loadSwaptions } from '@kolmo/market/swaptions';
import { loadDefaultModel } from '@kolmo/nlp';
import { leastSquares } from '@kolmo/surrogates';
import { exampleFile, exampleText } from './examples.js';

const RUN = { device: 'wasm', threads: 1 };
const rows = (header, count, rowOf) =>
  [header, ...Array.from({ length: count }, (_, k) => rowOf(k))].join('\n');
const firstLines = (path, count) => exampleText(path).split('\n').slice(0, count).join('\n');
const dateOf = (k) => new Date(Date.UTC(2027, 0, 11 + k)).toISOString().slice(0, 10);
const spotOf = (k) => (1050 + 140 * Math.sin(k)).toFixed(2);

const SERIES = rows('date,spot,vol,price', 30, (k) =>
  [
    dateOf(k),
    spotOf(k),
    (0.2 + 0.1 * Math.cos(3 * k)).toFixed(4),
    (0.7 * spotOf(k) - 730 + (k % 3)).toFixed(2),
  ].join(),
);
const PANEL = rows('date,expiry,spot,strike,type,bid,ask', 24, (k) => {
  const [strike, isCall] = [950 + 50 * (k % 3), k % 6 < 3];
  const price = 70.25 + (isCall ? 0.5 : -0.5) * (1000 - strike);
  return [
    dateOf(Math.floor(k / 6)),
    '2027-09-17',
    1000,
    strike,
    isCall ? 'C' : 'P',
    price,
    price + 0.5,
  ].join();
});
const CURVE = rows(
  'Maturity,Zero rate',
  5,
  (k) => `${dateOf(94 + 365 * k)},${(0.0381 - 0.0007 * k).toFixed(4)}`,
);
const CURVES = rows('Date,3M,1Y,5Y,10Y', 4, (k) => `${dateOf(k)},3.8${k},3.6${k},3.4${k},3.5${k}`);
const LABELS = rows('text,label', 12, (k) =>
  k % 2 ? `"Firm ${k}, of Zürich, warns of a loss",negative` : `Firm ${k} lifts its profit,positive`,
);

const [BOOK, MOVES] = [firstLines('risk/portfolio.csv', 5), firstLines('risk/moves.csv', 8)];

const NETTED = `Trade ID,Counterparty,Underlying,Product,Strike,Expiry,Qty
A-1,"Fund, Zürich",ACME,European call,105.5,2027-03-19,2000
A-2,"Fund, Zürich",ACME,European put,95.25,2027-02-19,-1500
A-3,Bank,ACME,Digital call,100,2027-03-19,300`;

const sentiment = await loadDefaultModel('sentiment');
const pricer = await leastSquares().fit(
  {
    domain: { spot: [800, 1200], volatility: [0.1, 0.3], maturity: [0.5, 2] },
    pricer: ({ spot, volatility, maturity }) => spot * volatility + maturity,
  },
  RUN,
);

const quotesOf = (chain) => chain.quotes.map(({ line: _, ...quote }) => quote);

async function backtest(files) {
  const job = await readBacktest(exampleFile('signals/backtest.json'));
  const { signals, result } = await job.run((name) => files[name] ?? exampleFile(`signals/${name}`), RUN);
  return [
    result.dates,
    result.assets.toSorted(),
    signals
      .flatMap((row) => [...row])
      .reduce((sum, each) => sum + (each || 0), 0)
      .toFixed(9),
  ];
}

async function risk(files) {
  const job = await readRiskJob(exampleFile('risk/historical.json'));
  const usual = { 'portfolio.csv': BOOK, 'moves.csv': MOVES };
  const result = await job.run({ read: (name) => files[name]?.contents ?? usual[name] }, RUN);
  return [result.valueAtRisk?.toPrecision(10), result.failures.length];
}

export const READERS = {
  chain: {
    sample: firstLines('chain.csv', 60),
    read: async ({ contents }) => quotesOf(await loadChain(contents)),
  },
  panel: {
    sample: PANEL,
    read: async ({ contents }) =>
      chainDays(await loadTable(contents)).days.map(({ table }) => quotesOf(readChain(table, { rate: 0 }))),
  },
  curve: {
    sample: CURVE,
    read: async (curve) =>
      (
        await priceFile(
          {
            name: 'job.json',
            contents: JSON.stringify({
              ...JSON.parse(exampleText('market.json')),
              product: { type: 'european', right: 'call', strike: 100, expiry: 2 },
              greeks: false,
            }),
          },
          { ...RUN, curve },
        )
      ).price,
  },
  curves: { sample: CURVES, read: async ({ contents }) => (await loadCurves(contents))(dateOf(2)).curve },
  swaptions: {
    sample: firstLines('swaptions.csv', 16).replaceAll('2027-01-0', '2027-01-1'),
    read: async ({ contents }) =>
      (await loadSwaptions(contents)).days.map(({ date, quoting, swaptions }) => [
        date,
        quoting,
        quotesOf({ quotes: swaptions }),
      ]),
  },
  trades: {
    sample: firstLines('trades.csv', 3),
    read: async (file) => (await tradesFile(exampleFile('market.json'), file, RUN)).pricedTotal,
  },
  portfolio: { sample: BOOK, read: (file) => risk({ 'portfolio.csv': file }) },
  shocks: { sample: MOVES, read: (file) => risk({ 'moves.csv': file }) },
  exposures: {
    sample: NETTED,
    async read({ contents }) {
      const job = {
        market: { date: '2027-01-04', rate: 0.03 },
        underlyings: { ACME: { spot: 100, volatility: 0.25 } },
        trades: 'table',
        credit: { spread: 0.01 },
        paths: 100,
      };
      const { counterparties, failures } = await exposureJob(job, { read: () => contents }, RUN);
      return [counterparties.map(({ name, cva }) => [name, cva.value.toPrecision(10)]), failures.length];
    },
  },
  training: {
    sample: SERIES,
    async read(file) {
      const { surrogate } = await trainJob(
        file,
        { target: 'price', learner: 'least-squares', settings: { degree: 1 } },
        RUN,
      );
      return surrogate.validation?.rmse.toPrecision(8);
    },
  },
  scenarios: {
    sample: exampleText('scenarios.csv'),
    read: async (file) => (await predictJob(pricer, file)).values.filter((value) => !Number.isNaN(value)),
  },
  dependence: {
    sample: SERIES,
    read: async (file) =>
      (await dependenceFile(file, { x: 'spot', y: 'price', measure: 'pearson', draws: 0 }, RUN)).result.value,
  },
  texts: {
    sample: exampleText('text/headlines.csv'),
    async read({ name, contents }) {
      const labels = [];
      for await (const { scores } of scoreTextJob(sentiment, { name, parts: [contents] }))
        labels.push(...scores.map((score) => score.sentiment));
      return labels;
    },
  },
  labels: { sample: LABELS, read: async (file) => (await evaluateTextJob(sentiment, file)).logLoss },
  companies: { sample: exampleText('text/companies.csv'), read: readEntities },
  headlines: {
    sample: exampleText('signals/headlines.csv'),
    read: (file) => backtest({ 'headlines.csv': file }),
  },
  prices: { sample: exampleText('signals/prices.csv'), read: (file) => backtest({ 'prices.csv': file }) },
};
