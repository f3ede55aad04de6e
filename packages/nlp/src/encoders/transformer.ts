import { InputError, refuse } from '@kolmo/kernel/errors';
import { checkSettings } from '@kolmo/kernel/settings';
import { absolutePath } from '#assets';
import { rowAt, softmax } from '../probabilities.js';
import { type Classifier, scoresFrom } from '../scores.js';
import { checkText, checkTexts } from '../tokens.js';
import { type Encoder, encoderOf } from './encoder.js';

export interface TransformerSource {
  /** Holds config.json, tokenizer.json, tokenizer_config.json and onnx/model.onnx. It is never looked for on the hub. */
  readonly folder?: string;
  /** Or a repository of the Hugging Face hub, `owner/name`, which is downloaded once. */
  readonly hub?: string;
  readonly revision?: string;
  /** Which of the model's ONNX files, such as `q8`. Default `fp32`. */
  readonly dtype?: string;
  readonly threads?: number;
}

interface Tensor {
  readonly dims: readonly number[];
  readonly data: ArrayLike<number>;
}

interface Transformer {
  readonly config: { readonly id2label?: Record<number, string>; readonly problem_type?: string };
  /** Undefined for a text without tokens. */
  run(text: string): Promise<Tensor | undefined>;
}

// Both kinds of model must answer before they are handed over, and this shows the shape of the answer.
const PROBE = 'shares';

async function load(source: TransformerSource, kind: string, output: string): Promise<Transformer> {
  checkSettings('The source', source, ['folder', 'hub', 'revision', 'dtype', 'threads']);
  const { folder, hub, revision = 'main', dtype = 'fp32', threads } = source;
  if ((folder === undefined) === (hub === undefined))
    refuse('source', 'must have either a folder or a hub name');
  const library = await import('@huggingface/transformers').catch((cause: unknown) => {
    const message =
      'Transformers.js could not be loaded. Install it with "npm install @huggingface/transformers".';
    throw new InputError(message, {}, { cause });
  });
  // The library would take a relative path for the name of a repository.
  const name = folder === undefined ? hub : absolutePath(folder);
  const place = { revision, local_files_only: folder !== undefined };
  const session = { dtype, ...(threads && { session_options: { intraOpNumThreads: threads } }) };
  const loading = async (): Promise<Function[]> => [
    await library[kind].from_pretrained(name, { ...place, ...session }),
    await library.AutoTokenizer.from_pretrained(name, place),
  ];
  const [model, tokenizer] = await loading().catch((cause: Error) => {
    throw new InputError(`Cannot load the transformer ${folder ?? hub}: ${cause.message}`, {}, { cause });
  });
  return {
    config: (model as unknown as Transformer).config,
    // One text at a time: padding wastes more than batches save, and quantised models let batch mates change a result.
    async run(text) {
      checkText(text);
      const inputs = tokenizer(text, { truncation: true }) as { input_ids: Tensor };
      if (inputs.input_ids.data.length === 0) return undefined;
      const outputs = (await model(inputs)) as Record<string, Tensor | undefined>;
      if (outputs[output]) return outputs[output];
      throw new InputError(`The transformer ${folder ?? hub} has no output named ${output}.`);
    },
  };
}

/** The last hidden states of a transformer, through `@huggingface/transformers`. It reads up to its own limit of tokens. */
export async function transformerEncoder(source: TransformerSource): Promise<Encoder> {
  const { run } = await load(source, 'AutoModel', 'last_hidden_state');
  const dimensions = (await run(PROBE))!.dims.at(-1)!;
  return encoderOf(dimensions, async (text) => Float32Array.from((await run(text))?.data ?? []));
}

/** A fine-tuned classifier, such as FinBERT, with its own labels and its own uncalibrated probabilities. */
export async function transformerClassifier(source: TransformerSource): Promise<Classifier> {
  const { config, run } = await load(source, 'AutoModelForSequenceClassification', 'logits');
  const classes = (await run(PROBE))!.data.length;
  if (classes < 2 || config.problem_type === 'multi_label_classification') {
    refuse('source', 'must be a model that chooses one of several labels');
  }
  const labels = Array.from({ length: classes }, (_, k) => config.id2label?.[k] ?? `LABEL_${k}`);
  return {
    labels,
    async scoreBatch(texts) {
      checkTexts(texts);
      const probabilities = new Float64Array(texts.length * classes);
      for (const [row, text] of texts.entries()) {
        probabilities.set((await run(text))?.data ?? [], row * classes);
        softmax(rowAt(probabilities, row, classes));
      }
      return scoresFrom(labels, probabilities);
    },
  };
}
