// Puts made-up files together into what a user would ask for. Nothing is generated until it is needed.
import { trainJob } from '@kolmo/jobs/train';
import type { CommandName } from '../calls.js';
import type { Flags, Request } from '../request.js';
import { LOGNORMAL, MARKET } from './prices.js';
import { chain, swaptions, trades } from './quotes.js';
import { labelledTexts, news, samples } from './tables.js';

export interface Input {
  readonly summary: string;
  request(): Request | Promise<Request>;
}

const json = JSON.stringify;
const count = (n: number): string => n.toLocaleString('en-US');

const onJob =
  (command: CommandName) =>
  (summary: string, job: object): Input => ({
    summary,
    request: () => ({ command, files: { 'job.json': json(job) } }),
  });
export const [price, solve, trainOnJob] = [onJob('price'), onJob('solve'), onJob('surrogate train')];

export const onTable = (
  command: CommandName,
  summary: string,
  table: () => string,
  flags: Flags = {},
): Input => ({
  summary,
  request: () => ({ command, files: { 'table.csv': table() }, flags }),
});

export const onChain = (command: CommandName, expiries: number, strikes: number, flags?: Flags): Input =>
  onTable(command, `${count(2 * expiries * strikes)} quotes`, () => chain(expiries, strikes), flags);

export const onSamples = (command: CommandName, rows: number, columns: number, flags: Flags): Input =>
  onTable(command, `${count(rows)} rows of ${columns}`, () => samples(rows, columns), flags);

export const onTexts = (command: CommandName, texts: number): Input =>
  onTable(command, `${count(texts)} texts`, () => labelledTexts(texts));

export const onSwaptions = (summary: string, model: string, years: number[], days: number): Input =>
  onTable('calibrate', summary, () => swaptions(years, days), { model, rate: 0.038 });

export const book = (rows: number, model: object, types: readonly string[]): Input => ({
  summary: `${count(rows)} trades`,
  request: () => ({
    command: 'price',
    files: { 'job.json': json({ market: MARKET, model }), 'trades.csv': trades(rows, types) },
    flags: { trades: 'trades.csv' },
  }),
});

export const portfolio = (rows: number, scenarios: number, types: readonly string[]): Input => ({
  summary: `${count(rows)} trades, ${count(scenarios)} scenarios`,
  request() {
    const factors = { spot: { volatility: 0.31 }, volatility: { volatility: 0.8 } };
    const job = {
      market: MARKET,
      model: LOGNORMAL,
      trades: 'trades.csv',
      horizon: '10D',
      scenarios: { count: scenarios, factors, correlation: -0.5 },
    };
    return { command: 'risk', files: { 'job.json': json(job), 'trades.csv': trades(rows, types) } };
  },
});

export const counterparty = (rows: number, paths: number, types: readonly string[]): Input => ({
  summary: `${count(rows)} trades, ${count(paths)} paths`,
  request() {
    const job = { market: MARKET, model: LOGNORMAL, trades: 'trades.csv', credit: { spread: 0.017 }, paths };
    return { command: 'exposure', files: { 'job.json': json(job), 'trades.csv': trades(rows, types) } };
  },
});

export const learn = (summary: string, product: object, tolerance: number): Input => ({
  summary,
  request: () => ({
    command: 'learn',
    files: { 'chain.csv': chain(5, 15), 'product.json': json({ product, tolerance }) },
    flags: { product: 'product.json' },
  }),
});

export const prediction = (rows: number): Input => ({
  summary: `${count(rows)} rows, Gaussian process`,
  async request() {
    const table = { name: 'table.csv', contents: samples(400, 4) };
    const { surrogate } = await trainJob(table, { target: 'y', learner: 'gaussian-process' });
    const files = { 'model.kolmo': surrogate.toBytes(), 'table.csv': samples(rows, 4, 0.9) };
    return { command: 'surrogate predict', files, operands: Object.keys(files) };
  },
});

export const backtest = (assets: number, sessions: number): Input => ({
  summary: `${assets} assets, ${count(sessions)} days`,
  request() {
    const job = { headlines: 'headlines.csv', prices: 'prices.csv', close: '17:30 Europe/Paris' };
    return { command: 'backtest', files: { 'job.json': json(job), ...news(assets, sessions) } };
  },
});
