// For each kind of job: runs a file, checks its figures, and writes its summary and its report.
import * as jobs from '@kolmo/jobs';
import { describeBacktest, readBacktest } from '@kolmo/jobs/backtest';
import { describeExposure, readExposureJob } from '@kolmo/jobs/exposure';
import * as reports from '@kolmo/jobs/report';
import { describeRisk, readRiskJob } from '@kolmo/jobs/risk';
import { solveFile } from '@kolmo/jobs/solve';
import { InputError } from '@kolmo/kernel/errors';
import { readChain } from '@kolmo/market/chain';
import { examplesIn, exampleText } from './examples.js';
import { checkFinite } from './mutations.js';

const firstLines = (name, path, count) => ({
  name,
  contents: exampleText(path).split('\n').slice(0, count).join('\n'),
});

async function checkShown(figures, summary, report) {
  checkFinite(figures);
  for (const text of [JSON.stringify(summary), await report()]) {
    const [found] = /.{0,80}(?:\bNaN|\bundefined\b|\bInfinity\b|\[object Object\]).{0,40}/.exec(text) ?? [];
    if (found) throw new Error(`A user would read: ${found}`);
  }
}

/** A file that a job in this folder names. Of a portfolio, the first few trades. */
function besideJob(folder, name) {
  const path = `${folder}/${name}`;
  if (!examplesIn(folder).includes(path)) throw new InputError('There is no such file.');
  return firstLines(name, path, name.includes('portfolio') ? 5 : Infinity);
}

export const RUNNERS = {
  async price(file, options) {
    const result = await jobs.priceFile(file, options);
    const { price, standardError, greeks, lower, upper } = result;
    await checkShown([price, standardError, greeks, lower, upper], jobs.describePrice(result), () =>
      reports.priceReport(result, file.name, options),
    );
  },
  async solve(file, options) {
    const solved = await solveFile(file, options);
    const { value, values, standardError } = solved.result;
    await checkShown([value, values, standardError], solved.describe(), () => solved.report(file.name));
  },
  /** `compare`, with its flags among the job's fields. */
  learners({ name, contents }, options) {
    const { learners, seeds, ...job } = JSON.parse(contents);
    return RUNNERS.compare({ name, contents: JSON.stringify(job) }, { ...options, learners, seeds });
  },
  async compare(file, options) {
    const result = await jobs.compareFile(file, options);
    await checkShown(result.learners, jobs.describeComparison(result), () =>
      reports.comparisonReport(result, file.name),
    );
  },
  async trades(file, options) {
    const result = await jobs.tradesFile(file, firstLines('trades.csv', 'trades.csv', 5), options);
    await checkShown(result.pricedTotal, jobs.describeTrades(result), () =>
      reports.tradesReport(result, file.name),
    );
  },
  async train(file, options) {
    const result = await jobs.trainJob(file, {}, options);
    await checkShown(result.surrogate.validation?.rmse, jobs.describeTraining(result), () =>
      reports.trainingReport(result, file.name),
    );
  },
  async learn(file, options) {
    const result = await jobs.learnFile(readChain(exampleText('chain.csv')), file, options);
    await checkShown(result.today, jobs.describeLearning(result), () =>
      reports.learningReport(result, file.name),
    );
  },
  async backtest(file, options) {
    const outcome = await (await readBacktest(file)).run((name) => besideJob('signals', name), options);
    await checkShown(outcome.result.equity, describeBacktest(outcome.result), () =>
      reports.backtestReport(outcome.result, file.name),
    );
  },
  async risk(file, options) {
    const read = async (name) => Buffer.from(besideJob('risk', name).contents);
    async function* stream(name) {
      yield await read(name);
    }
    const result = await (await readRiskJob(file)).run({ read, stream }, options);
    await checkShown([result.valueAtRisk, result.expectedShortfall], describeRisk(result), () =>
      reports.riskReport(result, file.name),
    );
  },
  async exposure(file, options) {
    const read = (name) => besideJob('exposure', name).contents;
    const result = await (await readExposureJob(file)).run({ read }, options);
    await checkShown([result.cva, result.dva], describeExposure(result), () =>
      reports.exposureReport(result, file.name),
    );
  },
  // These two commands have no job file, so their flags stand in one.
  async surface({ name, contents }, options) {
    const chain = readChain(firstLines('chain.csv', 'chain.csv', 120).contents);
    const { result, surface } = await jobs.surfaceJob(chain, JSON.parse(contents), options);
    await checkShown(
      surface.price({ right: 'put', strike: 1000, expiry: 0.1 }),
      jobs.describeSurface(result),
      () => reports.surfaceReport(result, surface, name),
    );
  },
  async calibrate({ contents }, options) {
    const { quotes, ...settings } = JSON.parse(contents);
    const file =
      quotes === 'swaptions'
        ? firstLines('swaptions.csv', 'swaptions.csv', 60)
        : firstLines('chain.csv', 'chain.csv', 120);
    const result = await jobs.calibrateFile(file, settings, options);
    await checkShown(result.parameters, jobs.describeCalibration(result), () =>
      reports.calibrationReport(result, file.name),
    );
  },
};

const CHOSEN = new RegExp(process.env.KOLMO_FUZZ_JOBS ?? '');
export const isChosen = (kind) => CHOSEN.test(kind);

/** Cancels from the progress callback too, since a timer fires only when the job pauses. */
export async function briefly(runner, contents, milliseconds) {
  const [controller, end] = [new AbortController(), performance.now() + milliseconds];
  const timer = setTimeout(() => controller.abort(), milliseconds);
  const onProgress = () => performance.now() > end && controller.abort();
  const options = { device: 'wasm', threads: 1, signal: controller.signal, onProgress };
  await runner({ name: 'job.json', contents }, options).finally(() => clearTimeout(timer));
}
