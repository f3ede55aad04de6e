// The library call behind each command. It runs in Node and in a page, and loads only what it needs.
import type { InputFile, JobOptions } from '@kolmo/jobs';
import type { Chain } from '@kolmo/market';
import { answerIn, type Flags, type Task, type Timing } from './request.js';

interface Context {
  readonly operands: readonly InputFile[];
  readonly flags: Flags;
  readonly options: JobOptions;
  readonly file: (name: string | number) => InputFile;
}

const quoteJobs = (): Promise<typeof import('@kolmo/jobs/quotes')> => import('@kolmo/jobs/quotes');

const chainIn = async ({ name, contents }: InputFile): Promise<Chain> =>
  (await import('@kolmo/market/chain')).loadChain(contents, { name });

const CALLS = {
  async price({ operands: [job], flags: { trades }, file, options }: Context) {
    return trades
      ? (await import('@kolmo/jobs/trades')).tradesFile(job, file(trades), options)
      : (await import('@kolmo/jobs/price')).priceFile(job, options);
  },
  'implied-vol': async ({ operands: [chain], options }: Context) =>
    (await quoteJobs()).impliedVolJob(await chainIn(chain), options),
  calibrate: async ({ operands: [quotes], flags: { model, ...file }, options }: Context) =>
    (await quoteJobs()).calibrateFile(quotes, { fit: { model: String(model) }, file }, options),
  surface: async ({ operands: [chain], flags, options }: Context) =>
    (await (await quoteJobs()).surfaceJob(await chainIn(chain), flags, options)).result,
  learn: async ({ operands: [chain], flags, file, options }: Context) =>
    (await import('@kolmo/jobs')).learnFile(await chainIn(chain), file(flags.product), options),
  'surrogate train': async ({ operands: [source], flags, options }: Context) =>
    (await import('@kolmo/jobs/train')).trainJob(source, flags, options),
  async 'surrogate predict'({ operands: [model, table] }: Context) {
    const { loadSurrogate } = await import('@kolmo/surrogates');
    const { predictJob } = await import('@kolmo/jobs/predict');
    return predictJob(await loadSurrogate(model.contents), table);
  },
  solve: async ({ operands: [job], options }: Context) =>
    (await (await import('@kolmo/jobs/solve')).solveFile(job, options)).result,
  'hedge-ratios': async ({ operands: [quotes], options }: Context) =>
    (await (await import('@kolmo/jobs/hedge-ratios')).hedgeRatiosFile(quotes, {}, options)).result,
  'text train': async ({ operands: [table], options }: Context) =>
    (await import('@kolmo/jobs/text')).trainTextJob(table, {}, options),
  async 'text score'({ operands: [{ name, contents }] }: Context) {
    const { ScoreTally, scoreTextJob } = await import('@kolmo/jobs/text');
    const model = await (await import('@kolmo/nlp')).loadDefaultModel();
    const tally = new ScoreTally(model);
    for await (const piece of scoreTextJob(model, { name, parts: [contents as Uint8Array] }))
      tally.add(piece);
    return tally.result;
  },
  async dependence({ operands: [table], flags, options }: Context) {
    const { dependenceFile } = await import('@kolmo/jobs/dependence');
    return (await dependenceFile(table, { ...flags, y: String(flags.y) }, options)).result;
  },
  async risk({ operands: [source], file, options }: Context) {
    const job = await (await import('@kolmo/jobs/risk')).readRiskJob(source);
    return job.run({ read: (name) => file(name).contents }, options);
  },
  async exposure({ operands: [source], file, options }: Context) {
    const job = await (await import('@kolmo/jobs/exposure')).readExposureJob(source);
    return job.run({ read: (name) => file(name).contents }, options);
  },
  async backtest({ operands: [source], file, options }: Context) {
    const job = await (await import('@kolmo/jobs/backtest')).readBacktest(source);
    return (await job.run(file, options)).result;
  },
};

export type CommandName = keyof typeof CALLS;

export interface Host {
  read(name: string): Promise<Uint8Array>;
  device(): Promise<JobOptions['device']>;
  cpuSeconds(): number | Promise<number>;
}

/** Times a first call from the files' bytes to the result, with the loading of its code. */
export async function timeCall(task: Task, host: Host): Promise<Timing> {
  const contents = await Promise.all(task.files.map((name) => host.read(name)));
  const file = (name: string | number): InputFile => ({
    name: String(name),
    contents: contents[task.files.indexOf(String(name))],
  });
  const [cpuStart, start] = [await host.cpuSeconds(), performance.now()];
  const options = { device: await host.device() };
  const result = await CALLS[task.command]({
    operands: task.operands.map(file),
    flags: task.flags,
    file,
    options,
  });
  const seconds = (performance.now() - start) / 1e3;
  return { seconds, cpuSeconds: (await host.cpuSeconds()) - cpuStart, answer: answerIn(result, task.answer) };
}
