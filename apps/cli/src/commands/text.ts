import { extname } from 'node:path';
import { streamFile, writeStreamAtomic } from '@kolmo/io/files';
import { writeCsv } from '@kolmo/io/write';
import { describeTextEvaluation, describeTextScores, evaluateTextJob, readEntities } from '@kolmo/jobs/text';
import {
  scoreColumns,
  type ScoredPiece,
  ScoreTally,
  scoreTextJob,
  type TextColumns,
  trainTextJob,
} from '@kolmo/jobs/text';
import { InputError } from '@kolmo/kernel/errors';
import { DEFAULT_MODELS, loadDefaultModel, loadTextModel, type TextModel } from '@kolmo/nlp';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { modelPath, saveModel } from '../outputs.js';
import { Spool } from '../spool.js';

interface TextFlags extends TableFlags, TextColumns {
  readonly out?: string;
}

interface ScoreFlags extends TextFlags {
  readonly model: string;
  readonly entities?: string;
  readonly explain?: boolean;
}

/** Text models are plain JavaScript, so there is no device to choose. */
const plain = (flags: TableFlags): TableFlags => ({
  ...flags,
  device: flags.device === 'auto' ? 'js' : flags.device,
});

function modelNamed(name: string): Promise<TextModel> {
  const builtIn = DEFAULT_MODELS.find((each) => each === name);
  return builtIn ? loadDefaultModel(builtIn) : loadTextModel(name);
}

export async function train(path: string, flags: TextFlags): Promise<void> {
  await execute(plain(flags), { inputs: [path], out: await modelPath(path, flags.out) }, async (options) => {
    const result = await trainTextJob({ ...(await readInput(path)), sheet: flags.sheet }, flags, options);
    const { model, ...printed } = result;
    return {
      result: printed,
      model: await saveModel(model, path, flags.out),
      describe: () => describeTextEvaluation(result),
      report: ({ textEvaluationReport }) => textEvaluationReport(result, path),
    };
  });
}

export function evaluate(model: string, path: string, flags: TextFlags): Promise<void> {
  return execute(plain(flags), { inputs: [model, path] }, async () => {
    const result = await evaluateTextJob(
      await modelNamed(model),
      { ...(await readInput(path)), sheet: flags.sheet },
      flags,
    );
    return {
      result,
      describe: () => describeTextEvaluation(result),
      report: ({ textEvaluationReport }) => textEvaluationReport(result, path),
    };
  });
}

type Scores = Spool<ScoredPiece['scores']>;

/** Scores the whole table. As they come, the scores go to `--out` or to `waiting`. */
async function scoreInto(waiting: Scores | undefined, path: string, flags: ScoreFlags): Promise<ScoreTally> {
  const model = await modelNamed(flags.model);
  const entities =
    flags.entities === undefined ? undefined : await readEntities(await readInput(flags.entities));
  const settings = { text: flags.text, explain: flags.explain, entities };
  const pieces = scoreTextJob(model, { name: path, parts: streamFile(path), sheet: flags.sheet }, settings);
  const tally = new ScoreTally(model);
  async function* written(): AsyncGenerator<string> {
    let count = 0;
    for await (const piece of pieces) {
      tally.add(piece);
      if (piece.scores.length > 0)
        yield writeCsv(scoreColumns(model, piece, settings), { header: count++ === 0 });
    }
  }
  if (flags.out) await writeStreamAtomic(flags.out, written());
  else
    for await (const piece of pieces) {
      tally.add(piece);
      await waiting?.add(piece.scores);
    }
  return tally;
}

export async function score(path: string, flags: ScoreFlags): Promise<void> {
  const { out, json } = flags;
  if (out && extname(out).toLowerCase() !== '.csv')
    throw new InputError(`--out must end in .csv, got ${out}.`);
  const waiting: Scores | undefined = json && !out ? new Spool() : undefined;
  try {
    await execute(plain(flags), { inputs: [path, flags.model, flags.entities], out }, async () => {
      const { result } = await scoreInto(waiting, path, flags);
      const { examples: _, ...printed } = result;
      return {
        result: { ...printed, scores: waiting },
        table: out,
        describe: () => describeTextScores(result),
        report: ({ textScoresReport }) => textScoresReport(result, path),
      };
    });
  } finally {
    await waiting?.close();
  }
}
