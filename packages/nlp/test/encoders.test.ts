import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { encodeModel } from '@kolmo/io/model-file';
import { distil, evaluate } from '@kolmo/nlp';
import {
  loadHeads,
  staticEncoder,
  trainHeads,
  transformerClassifier,
  transformerEncoder,
} from '@kolmo/nlp/encoders';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { headlines } from './headlines.js';
import { lookupModel } from './onnx.js';

const PUBLISHED = process.env.KOLMO_TEXT_ENCODERS;
const peerName = '@huggingface/transformers';
const peer = await import(/* @vite-ignore */ peerName).catch(() => undefined);

const root = mkdtempSync(join(tmpdir(), 'kolmo-encoders-'));
afterAll(() => rmSync(root, { recursive: true }));

const { texts, labels, topics } = headlines(400);
const words = ['[UNK]', ...new Set(texts.flatMap((text) => text.toLowerCase().split(' ')))];

/** A model that is only a table with a row for each word, in the layouts of both kinds of encoder. */
function folderOf(name, width, valueOf) {
  const folder = join(root, name);
  mkdirSync(join(folder, 'onnx'), { recursive: true });
  const table = Float32Array.from({ length: words.length * width }, (_, i) =>
    valueOf(words[Math.floor(i / width)], i % width, i),
  );
  const vocab = Object.fromEntries(words.map((word, id) => [word, id]));
  const files = {
    'tokenizer.json': {
      added_tokens: [],
      normalizer: { type: 'Lowercase' },
      pre_tokenizer: { type: 'WhitespaceSplit' },
      post_processor: null,
      decoder: null,
      model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
    },
    'tokenizer_config.json': { tokenizer_class: 'BertTokenizer', model_max_length: 16 },
    'config.json': { model_type: 'bert', id2label: { 0: 'positive', 1: 'negative' } },
  };
  for (const [file, json] of Object.entries(files)) writeFileSync(join(folder, file), JSON.stringify(json));
  const tensors = { embeddings: { shape: [words.length, width], data: table } };
  writeFileSync(join(folder, 'model.safetensors'), encodeModel({ kind: 'table', tensors }));
  writeFileSync(join(folder, 'onnx/model.onnx'), lookupModel(table, width));
  return folder;
}

const waves = folderOf('waves', 24, (_, __, i) => Math.sin(i * i));
const moods = folderOf('moods', 2, (word, k) => 2 * Number(word === ['rose', 'fell'][k]));

test('a static encoder gives the mean of known words at length 1', async () => {
  const vectors = await (await staticEncoder(moods)).embed(['Rose rose unheard fell', '']);
  expect([...vectors]).toEqual(
    [2 / Math.sqrt(5), 1 / Math.sqrt(5), 0, 0].map((value) => expect.closeTo(value, 6)),
  );
  await expect(staticEncoder(join(root, 'absent'))).rejects.toThrow('there is no such file');
});

test.skipIf(!PUBLISHED)("a published Model2Vec table gives its authors' vector", async () => {
  const folder = join(PUBLISHED, 'm2v-bge-vq');
  const [known] = JSON.parse(readFileSync(join(folder, 'embeddings_vocab_quantized.json'), 'utf8'));
  const found = await (await staticEncoder(folder)).embed([Array(1000).fill('hello').join(' ')]);
  expect([...found]).toEqual(known.map((value) => expect.closeTo(value, 5)));
});

describe('heads', async () => {
  const encoder = await staticEncoder(waves);
  const fresh = headlines(200, { seed: 2 });
  const small = { units: 16, tokens: 8, rate: 0.03, threads: 1 };

  test.each(['mean', 'attention', 'lstm'])(
    '%s learns two tasks, each from half the texts',
    async (pooling) => {
      const tasks = {
        sentiment: labels.map((label, row) => (row % 2 ? label : null)),
        topic: topics.map((topic, row) => (row % 2 ? null : topic)),
      };
      const heads = await trainHeads({ encoder, texts, tasks }, { ...small, pooling });
      expect((await evaluate(heads.tasks.sentiment, fresh)).accuracy).toBeGreaterThan(0.75);
      expect(
        (await evaluate(heads.tasks.topic, { texts: fresh.texts, labels: fresh.topics })).accuracy,
      ).toBeGreaterThan(0.85);

      const some = [...fresh.texts.slice(0, 3), ''];
      expect(await (await loadHeads(heads.toBytes(), encoder)).scoreBatch(some)).toEqual(
        await heads.scoreBatch(some),
      );
      await expect(loadHeads(heads.toBytes(), await staticEncoder(moods))).rejects.toThrow('another encoder');
    },
  );

  test('the LSTM learns an order of words, which a mean cannot see', async () => {
    const ordered = texts.map(
      (text, row) => `${row % 2 ? 'rose fell' : 'fell rose'} ${text.split(' ', 2).join(' ')}`,
    );
    const data = { encoder, texts: ordered, tasks: { order: texts.map((_, row) => row % 2) } };
    expect(
      (await trainHeads(data, { ...small, pooling: 'lstm' })).tasks.order.validation.accuracy,
    ).toBeGreaterThan(0.95);
  });
});

test.skipIf(peer)('without the optional peer, a transformer says what to install', async () => {
  await expect(transformerEncoder({ folder: waves })).rejects.toThrow(
    'npm install @huggingface/transformers',
  );
});

describe.skipIf(!peer)('Transformers.js', () => {
  if (peer) Object.assign(peer.env, { allowRemoteModels: false, cacheDir: join(root, 'cache') });

  test('an encoder in a folder, by a relative path, agrees with its table', async () => {
    const encoder = await transformerEncoder({ folder: relative('.', waves), threads: 1 });
    const some = [...texts.slice(0, 5), ''];
    expect(await encoder.embed(some)).toEqual(await (await staticEncoder(waves)).embed(some));
    expect(await encoder.embedTokens('rose '.repeat(40))).toHaveLength(16 * 24);
    await expect(transformerEncoder({ folder: 'no/folder' })).rejects.toThrow(
      'Cannot load the transformer no/folder',
    );
  });

  test.skipIf(!PUBLISHED)('so does the published one', async () => {
    const encoder = await transformerEncoder({ folder: join(PUBLISHED, 'm2v-bge-vq-onnx'), threads: 1 });
    const known = await (await staticEncoder(join(PUBLISHED, 'm2v-bge-vq'))).embed(texts.slice(0, 5));
    expect([...(await encoder.embed(texts.slice(0, 5)))]).toEqual(
      [...known].map((value) => expect.closeTo(value, 5)),
    );
  });

  test('a classifier gives the softmax of its logits, and can teach', async () => {
    const teacher = await transformerClassifier({ folder: moods, threads: 1 });
    const { sentiment } = await teacher.scoreBatch(['profit rose', 'fell', '']);
    expect([...sentiment]).toEqual(
      [Math.tanh(0.5), Math.tanh(-1), 0].map((value) => expect.closeTo(value, 6)),
    );
    expect((await distil(teacher, texts)).score('Galena margin fell abroad').label).toBe('negative');
  });

  test('a repository comes from a mock of the hub', async () => {
    const server = createServer((request, response) => {
      const [, file] = request.url.split('/desk/moods/resolve/main/');
      try {
        response.end(readFileSync(join(moods, file)));
      } catch {
        response.writeHead(404).end();
      }
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    Object.assign(peer.env, {
      remoteHost: `http://127.0.0.1:${server.address().port}/`,
      allowRemoteModels: true,
    });
    onTestFinished(() => {
      peer.env.allowRemoteModels = false;
      server.close();
    });
    const classifier = await transformerClassifier({ hub: 'desk/moods', threads: 1 });
    expect((await classifier.scoreBatch(['fell'])).labels).toEqual(['negative']);
  });
});
