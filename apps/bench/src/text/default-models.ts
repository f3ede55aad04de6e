// Regenerates packages/nlp/models from the training rows of the three MIT-licensed sets, and tests on their other rows.
import { fileURLToPath } from 'node:url';
import { writeFileAtomic } from '@kolmo/io/files';
import { evaluate, loadTextModel, trainClassifier } from '@kolmo/nlp';
import { sentfin, type Split, tweetSentiment, tweetTopics } from './sets.js';

const NOTICE = 'Learned from data under the MIT licence. See NOTICE.md beside this file in @kolmo/nlp.';

async function regenerate(name: string, sets: Record<string, Split>, maxFeatures: number): Promise<void> {
  const parts = Object.values(sets).map(({ training }) => training);
  const data = { texts: parts.flatMap((part) => part.texts), labels: parts.flatMap((part) => part.labels) };
  // No feature of a single text is kept, even as a hash.
  const trained = await trainClassifier(data, { fit: 8, minCount: 2, maxFeatures, notice: NOTICE });
  const path = fileURLToPath(new URL(`../../../../packages/nlp/models/${name}.kolmo`, import.meta.url));
  await writeFileAtomic(path, trained.toBytes({ compact: true }));
  const model = await loadTextModel(path);
  for (const [set, { test }] of Object.entries(sets)) {
    const { accuracy, macroF1, calibrationError } = await evaluate(model, test);
    console.log(JSON.stringify({ model: name, set, accuracy, macroF1, calibrationError }));
  }
}

await regenerate('sentiment', { tweets: await tweetSentiment(), sentfin: await sentfin() }, 50_000);
await regenerate('topic', { tweets: await tweetTopics() }, 30_000);
