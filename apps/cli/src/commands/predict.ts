import { readFileLimited, streamFile } from '@kolmo/io/files';
import { MODEL_LIMITS } from '@kolmo/io/model-file';
import type { Columns } from '@kolmo/io/write';
import { describePrediction, type PredictedRows, predictJob, predictStream } from '@kolmo/jobs/predict';
import { hasSeveralOutputs, loadMultiPredictor, loadPredictor } from '@kolmo/surrogates/predict';
import type { MultiPredictor, Predictor } from '@kolmo/surrogates/predict';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { Spool } from '../spool.js';
import { writerOf } from '../table-writer.js';

type Answers = Pick<PredictedRows, 'values' | 'outputs' | 'failures'>;

/** A smaller table is priced before the compiler, which speeds up large batches, could have loaded. */
const BYTES_THAT_REPAY_THE_COMPILER = 1e6;

async function loadModel(name: string, tablePath: string): Promise<Predictor | MultiPredictor> {
  const bytes = await readFileLimited(name, MODEL_LIMITS.bytes);
  const { byteLength = Infinity } = (await streamFile(tablePath).ranges?.()) ?? {};
  const { loadMultiSurrogate, loadSurrogate } =
    byteLength < BYTES_THAT_REPAY_THE_COMPILER
      ? { loadMultiSurrogate: loadMultiPredictor, loadSurrogate: loadPredictor }
      : await import('@kolmo/surrogates');
  return (hasSeveralOutputs(bytes, name) ? loadMultiSurrogate : loadSurrogate)(bytes, { name });
}

const listsOf = (answers: Spool<Answers>, { outputs: named }: Answers): object => ({
  values: answers.map(({ values }) => values),
  outputs:
    named &&
    Object.fromEntries(
      Object.keys(named).map((name) => [name, answers.map(({ outputs }) => outputs![name])]),
    ),
  failures: answers.map(({ failures }) => failures),
});

export async function predict(
  modelPath: string,
  name: string,
  flags: TableFlags & { readonly out?: string },
): Promise<void> {
  const { out, sheet, json } = flags;
  const write = writerOf(out);
  // Predictions have JavaScript's bits wherever they run, so there is no device to choose.
  const device = flags.device === 'auto' ? 'js' : flags.device;
  const [answers, tables] = [new Spool<Answers>(out), new Spool<Columns>(out)];
  async function onRows({ values, outputs, failures, table }: PredictedRows): Promise<void> {
    if (json) await answers.add({ values, outputs, failures });
    if (table) await tables.add(table);
  }
  await execute({ ...flags, device }, { inputs: [modelPath, name], out }, async () => {
    const model = await loadModel(modelPath, name);
    // A table for the screen is aligned as a whole.
    const summary = await (write || json
      ? predictStream(model, { name, parts: streamFile(name), sheet }, { withTable: Boolean(write), onRows })
      : predictJob(model, { ...(await readInput(name)), sheet }));
    await write?.(tables);
    const { product, domain, validation, notes, runtime, tally } = summary;
    return {
      result: { ...listsOf(answers, tally.first), product, domain, validation, notes, runtime },
      table: out,
      describe: () => describePrediction(summary),
      report: ({ predictionReport }) => predictionReport(summary, name),
    };
  }).finally(() => Promise.all([answers.close(), tables.close()]));
}
