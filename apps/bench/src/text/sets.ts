// Public labelled text, which cannot be part of the project. docs/text.md says where each file comes from.
import { join } from 'node:path';
import { readTable } from '@kolmo/io';
import { readFileLimited } from '@kolmo/io/files';
import { InputError } from '@kolmo/kernel/errors';

export interface Labelled {
  readonly texts: readonly string[];
  readonly labels: readonly string[];
}

export interface Split {
  readonly training: Labelled;
  readonly test: Labelled;
}

type Row = readonly [text: string, label: string];

const TWEET_SENTIMENTS = ['negative', 'positive', 'neutral'];
// oxfmt-ignore
const TOPICS = [
  'analyst-update', 'central-banks', 'company-news', 'debt', 'dividend', 'earnings', 'energy', 'financials', 'currencies',
  'general-news', 'metals', 'ipo', 'legal', 'mergers', 'macro', 'markets', 'politics', 'personnel', 'stock-commentary',
  'stock-movement',
];

function read(file: string): Promise<Uint8Array> {
  const folder = process.env.KOLMO_TEXT_DATA;
  if (folder) return readFileLimited(join(folder, file));
  throw new InputError('Set KOLMO_TEXT_DATA to the folder of labelled text that docs/text.md describes.');
}

async function rowsOf(file: string, text: string, label: string): Promise<Row[]> {
  const table = readTable(await read(file), { name: file });
  const labels = table.column(label).cells;
  return table.column(text).cells.map((cell, row) => [cell, labels[row]]);
}

const labelled = (rows: readonly Row[]): Labelled => ({
  texts: rows.map(([text]) => text),
  labels: rows.map(([, label]) => label),
});

async function official(files: readonly string[], names: readonly string[]): Promise<Split> {
  const parts = await Promise.all(files.map((file) => rowsOf(file, 'text', 'label')));
  const [training, test] = parts.map((rows) =>
    labelled(rows.map(([text, label]) => [text, names[Number(label)]])),
  );
  return { training, test };
}

/** Without repeated texts, every fifth row is for testing. */
function everyFifth(rows: readonly Row[]): Split {
  const seen = new Set<string>();
  const distinct = rows.filter(([text]) => !seen.has(text) && seen.add(text));
  const [training, test] = [false, true].map((isTest) =>
    labelled(distinct.filter((_, row) => (row % 5 === 4) === isTest)),
  );
  return { training, test };
}

export const tweetSentiment = (): Promise<Split> =>
  official(['tfns-sentiment/sent_train.csv', 'tfns-sentiment/sent_valid.csv'], TWEET_SENTIMENTS);

export const tweetTopics = (): Promise<Split> =>
  official(['tfns-topic/train_data.csv', 'tfns-topic/valid_data.csv'], TOPICS);

/** Each headline with its entities' names and labels, which the file gives as a Python dictionary. */
async function sentfinHeadlines(): Promise<{ text: string; entities: Row[] }[]> {
  const rows = await rowsOf('sentfin/SEntFiN.csv', 'Title', 'Decisions');
  const entry = /['"](.+?)['"]: *['"](positive|negative|neutral)['"]/g;
  return rows.map(([text, decisions]) => ({
    text,
    entities: Array.from(decisions.matchAll(entry), ([, name, label]) => [name, label]),
  }));
}

/** The headlines that name one entity. */
export async function sentfin(): Promise<Split> {
  const single = (await sentfinHeadlines()).filter(({ entities }) => entities.length === 1);
  return everyFifth(single.map(({ text, entities }) => [text, entities[0][1]]));
}

/** For measuring only: its licence forbids commercial use, so no shipped model may learn from it. */
export async function phraseBank(): Promise<Split> {
  const text = new TextDecoder().decode(await read('phrasebank/Sentences_50Agree.txt'));
  return everyFifth(
    Array.from(text.matchAll(/^(.*)@(\w+)\s*$/gm), ([, sentence, label]) => [sentence, label]),
  );
}
