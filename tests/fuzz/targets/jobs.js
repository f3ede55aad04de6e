// Mutates the example jobs. A job that is accepted must finish with finite figures, or stop when it is cancelled.
import { examplesIn, exampleText } from '../examples.js';
import { briefly, isChosen, RUNNERS } from '../job-runners.js';
import { anyValue, isContainer, mutateBytes, mutateJson } from '../mutations.js';
import { setAt, somePath, valueAt } from '../mutations.js';

const RUNNING_MILLISECONDS = Number(process.env.KOLMO_FUZZ_PATIENCE ?? 50);

const JOBS = Object.entries({
  price: examplesIn('jobs'),
  solve: ['control', 'equations', 'policies'].flatMap(examplesIn),
  compare: ['jobs/bermudan-max-call.json'],
  trades: ['market.json'],
  train: examplesIn('surrogates'),
  learn: examplesIn('products'),
  backtest: ['signals/backtest.json'],
  risk: ['risk/historical.json', 'risk/simulated.json'],
  exposure: ['exposure/book.json'],
})
  .filter(([kind]) => isChosen(kind))
  .flatMap(([kind, paths]) => paths.map((path) => ({ path, runner: RUNNERS[kind] })));

/** Fields that let an example finish in a moment. */
function smaller(path) {
  const direct = { type: 'direct', hidden: [2], iterations: 4, batch: 8 };
  if (path.startsWith('policies')) return { method: direct, paths: 64, steps: 3 };
  if (path.startsWith('products/knock-out')) return { budget: 1e6 };
  if (path.startsWith('exposure')) return { paths: 100 };
  if (path.includes('hedge'))
    return { method: { hidden: [2], iterations: 4, batch: 8 }, paths: 64, rebalances: 2 };
  if (path.includes('american-put') && path.startsWith('equations'))
    return { method: { type: 'adam', hidden: [2], steps: 4, rounds: 1 } };
  if (/basket-put|default-risk|two-rates/.test(path))
    return { dimension: 1, method: { type: 'quadrature', steps: 2 } };
  return /forest|power/.test(path) ? { times: 4 } : {};
}

/** Values that are likely to pass a schema and then strain a solver. */
const SIZES = [0, 1, 2, 1e-12, 0.999, 100, 1000, 1e4, 1e5, 1e6, 1e8, 1e15, [1000, 1000], [1e6], true];
const UNKNOWN = 'qqqqqqqq';
const offers = new Map();

/** What a refusal of an unknown field or word at `path` offers in its place. So the fuzzer needs no list of fields. */
async function offered({ runner }, job, path) {
  const probe = structuredClone(job);
  setAt(probe, path, UNKNOWN);
  const text = JSON.stringify(probe);
  if (!offers.has(text)) {
    const { message = '' } = (await briefly(runner, text, 0).catch((error) => error)) ?? {};
    const line = message.split('\n').find((each) => each.includes(UNKNOWN)) ?? '';
    const [, listed = ''] = /(?:fields are|settings are|one of) (.*?)(?:, got|\.$|$)/.exec(line) ?? [];
    offers.set(text, listed.match(/[\w-]+/g) ?? []);
  }
  return offers.get(text);
}

/** Gives a part another of its types, or a field that the example leaves out. */
async function explore(chance, example, job) {
  const changes = [];
  let path = somePath(chance, job);
  if (chance.oneIn(2)) {
    path = [
      chance.pick(
        ['method', 'method', 'method', 'model', 'product'].filter((key) => key === 'method' || key in job),
      ),
    ];
    job[path[0]] ??= {};
    const types = await offered(example, job, [...path, 'type']);
    if (types.length > 0) changes.push(setAt(job, [...path, 'type'], chance.pick(types)));
  }
  while (!isContainer(valueAt(job, path)) || Array.isArray(valueAt(job, path))) path.pop();
  const fields = (await offered(example, job, [...path, UNKNOWN])).filter((field) => field !== 'type');
  if (fields.length === 0) return [...changes, mutateJson(chance, job)].join(', ');
  const field = [...path, chance.pick(fields)];
  return [...changes, setAt(job, field, chance.oneIn(4) ? anyValue(chance) : chance.pick(SIZES))].join(', ');
}

export async function caseOf(chance) {
  const example = chance.pick(JOBS);
  const job = { ...JSON.parse(exampleText(example.path)), ...structuredClone(smaller(example.path)) };
  let contents, change;
  if (chance.oneIn(15)) ({ bytes: contents, change } = mutateBytes(chance, Buffer.from(JSON.stringify(job))));
  else {
    change = chance.oneIn(2) ? await explore(chance, example, job) : mutateJson(chance, job);
    contents = JSON.stringify(job);
  }
  return {
    input: `${example.path}: ${change}`,
    run: () => briefly(example.runner, contents, RUNNING_MILLISECONDS),
  };
}
