import type { DeviceOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { checkSettings, oneOf, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { seededIntegers, shuffled } from '@kolmo/math/seeded';
import { cosine, defineObjective, type Model, type Rows, Trainer } from '@kolmo/nn';
import { calibrated, calibrationOf } from '../calibrate.js';
import type { Encoder } from '../encoders/encoder.js';
import { evaluationOf } from '../evaluate.js';
import { foldsOf, type Label, likeliestOf, targetsAt, targetsOf } from '../labels.js';
import { checkTexts } from '../tokens.js';
import {
  fingerprintOf,
  type Heads,
  HEADS_VERSION,
  headsOf,
  ROWS_AT_ONCE,
  scorerOf,
  type TaskDetails,
} from './heads.js';
import { columnsOf, lossFormula, MOST_TOKENS, partsOf, POOLINGS, type Shape, vectorsOf } from './network.js';

export interface HeadsData {
  readonly encoder: Encoder;
  readonly texts: readonly string[];
  /** Labels by task. A text may have none for some tasks. */
  readonly tasks: Readonly<Record<string, readonly Label[]>>;
}

export interface HeadsOptions extends Pick<DeviceOptions, 'device'> {
  /** How the tokens' vectors become one. Default `attention`. */
  readonly pooling?: Shape['pooling'];
  /** The width of the layers. Default 48. */
  readonly units?: number;
  /** The most tokens that `attention` and `lstm` read of a text. Default 48. */
  readonly tokens?: number;
  /** Over the texts. Default 8, or as many as make 300 steps. */
  readonly passes?: number;
  /** The peak learning rate. Default 0.01. */
  readonly rate?: number;
  readonly seed?: number;
  readonly threads?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

const SETTINGS = [
  'pooling',
  'units',
  'tokens',
  'passes',
  'rate',
  'seed',
  'device',
  'threads',
  'signal',
  'onProgress',
];
const BATCH = 64;
const LEAST_STEPS = 300;
/** The encoder's numbers for all the texts are kept, at four bytes each. */
const MOST_NUMBERS = 2 ** 29;

async function embedded(
  { encoder, texts }: HeadsData,
  shape: Shape,
  signal?: AbortSignal,
): Promise<{ vectors: Float32Array[]; gain: number }> {
  if (texts.length * shape.tokens * shape.dimensions > MOST_NUMBERS) {
    refuse(
      'texts',
      `would take over ${MOST_NUMBERS} numbers. Use fewer texts or tokens, or the pooling "mean"`,
    );
  }
  const pause = pauser(signal);
  const vectors: Float32Array[] = [];
  let [squares, count] = [0, 0];
  for (const text of texts) {
    const own = await vectorsOf(encoder, shape, text);
    for (const value of own) squares += value * value;
    count += own.length;
    vectors.push(own);
    await pause();
  }
  return { vectors, gain: squares > 0 ? Math.sqrt(count / squares) : 1 };
}

/** The weights after the pass that did best on the held-out rows. */
async function fit(
  shape: Shape,
  batchOf: (rows: readonly number[]) => Rows,
  [training, heldOut]: readonly number[][],
  options: HeadsOptions,
): Promise<Model> {
  const { seed = 1, device, threads, signal, onProgress } = options;
  const stepsInPass = Math.ceil(training.length / BATCH);
  const passes = wholeNumber(
    'passes',
    options.passes ?? Math.max(8, Math.ceil(LEAST_STEPS / stepsInPass)),
    1,
    10_000,
  );
  const rate = cosine(positiveNumber('rate', options.rate ?? 0.01));
  const parts = partsOf(shape);
  const objective = defineObjective({ parts, loss: (bound) => lossFormula(bound, shape) });
  const trainer = new Trainer(objective, {
    steps: passes * stepsInPass,
    rate,
    clip: 1,
    weightDecay: 0.05,
    seed,
    device,
    threads,
    signal,
  });
  const draw = seededIntegers(seed);
  let best = { loss: Infinity, weights: trainer.weights };
  for (let pass = 0; pass < passes; pass++) {
    const order = Array.from(shuffled(training.length, draw), (i) => training[i]);
    for (let start = 0; start < order.length; start += BATCH)
      await trainer.step(batchOf(order.slice(start, start + BATCH)));
    let loss = 0;
    for (let start = 0; start < heldOut.length; start += ROWS_AT_ONCE) {
      const batch = batchOf(heldOut.slice(start, start + ROWS_AT_ONCE));
      loss += batch.rows * (await trainer.measure(batch)).loss;
    }
    if (loss < best.loss) best = { loss, weights: trainer.weights.slice() };
    onProgress?.((pass + 1) / passes);
  }
  return { parts, weights: best.weights };
}

/** Trains a small network for one or several tasks on an encoder, which stays as it is. */
export async function trainHeads(data: HeadsData, options: HeadsOptions = {}): Promise<Heads> {
  checkSettings('The data', data, ['encoder', 'texts', 'tasks']);
  checkSettings('trainHeads', options, SETTINGS);
  const { encoder, texts } = data;
  checkTexts(texts);
  const names = Object.keys(data.tasks ?? {});
  if (names.length === 0)
    refuse('tasks', 'must give labels for at least one task, such as { sentiment: labels }');
  const tasks = names.map((name) => targetsOf(data.tasks[name], texts.length, `tasks.${name}`));
  const pooling = oneOf('pooling', options.pooling ?? 'attention', POOLINGS);
  const shape: Shape = {
    pooling,
    dimensions: wholeNumber('encoder.dimensions', encoder?.dimensions, 1, 2 ** 14),
    tokens: pooling === 'mean' ? 1 : wholeNumber('tokens', options.tokens ?? 48, 1, MOST_TOKENS),
    units: wholeNumber('units', options.units ?? 48, 2, 1024),
    classes: tasks.map((task) => task.names.length),
  };
  const folds = foldsOf(texts, wholeNumber('seed', options.seed ?? 1, 0, Number.MAX_SAFE_INTEGER));
  const isHeldOut = (row: number): boolean => folds[row] === 0;
  for (const [task, { labelled }] of tasks.entries()) {
    if (labelled.some(isHeldOut) && !labelled.every(isHeldOut)) continue;
    refuse(`tasks.${names[task]}`, 'labels too few different texts to hold some out');
  }
  const { vectors, gain } = await embedded(data, shape, options.signal);
  const vectorsAt = (rows: readonly number[]): Float32Array[] => rows.map((row) => vectors[row]);
  const batchOf = (rows: readonly number[]): Rows => ({
    rows: rows.length,
    columns: {
      ...columnsOf(vectorsAt(rows), shape, gain),
      ...Object.fromEntries(tasks.map((task, i) => [`targets${i}`, targetsAt(task, rows)])),
    },
  });
  const labelled = [...new Set(tasks.flatMap((task) => task.labelled))];
  const model = await fit(
    shape,
    batchOf,
    [labelled.filter((row) => !isHeldOut(row)), labelled.filter(isHeldOut)],
    options,
  );

  const running = { device: options.device };
  const scoresOf = scorerOf(model, shape, gain, running);
  const details: TaskDetails[] = [];
  for (const [i, task] of tasks.entries()) {
    const rows = task.labelled.filter(isHeldOut);
    const [scores, targets] = [scoresOf(vectorsAt(rows))[i], targetsAt(task, rows)];
    const calibration = await calibrationOf(scores, targets, task.names.length);
    const validation = evaluationOf(task.names, calibrated(calibration, scores), likeliestOf(task, rows));
    details.push({ name: names[i], labels: task.names, ...calibration, validation });
  }
  const fingerprint = await fingerprintOf(encoder);
  return headsOf(
    encoder,
    model,
    { textHeads: HEADS_VERSION, shape, gain, fingerprint, tasks: details },
    running,
  );
}
