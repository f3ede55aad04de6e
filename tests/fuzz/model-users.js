// For each family of model files: opens one and asks it what a user would.
import { readdirSync, readFileSync } from 'node:fs';
import { loadSolution as loadBsde } from '@kolmo/bsde';
import { calibrate } from '@kolmo/calibration';
import { loadPricer } from '@kolmo/calibration/learned-pricer';
import { loadInverse, loadOptimiser } from '@kolmo/calibration/learned';
import { loadPolicy as loadControl } from '@kolmo/control';
import { predictJob } from '@kolmo/jobs/predict';
import { loadTextModel } from '@kolmo/nlp';
import { loadHeads } from '@kolmo/nlp/encoders';
import { modelFromBytes, predict } from '@kolmo/nn';
import { loadSolution as loadPde } from '@kolmo/pde';
import { loadPolicy as loadStopping } from '@kolmo/stopping';
import { loadMultiSurrogate, loadSurrogate } from '@kolmo/surrogates';
import { loadSurface } from '@kolmo/volatility';
import { CHECKPOINTS } from './checkpoints.js';

export const swaptionDay = (k) => ({
  market: { rate: 0.03 + 0.002 * Math.sin(k) },
  quotes: {
    quoting: { type: 'bachelier' },
    swaptions: [1, 5].flatMap((expiry) =>
      [2, 10].map((tenor) => ({
        expiry,
        tenor,
        volatility: 0.01 - 1e-4 * (expiry + tenor + Math.cos(k * tenor)),
      })),
    ),
  },
});

const vectorOf = (word) => [Math.cos(word.length), Math.sin(word.length)];

/** Knows a word by its length. */
export const ENCODER = {
  dimensions: 2,
  embedTokens: async (text) => Float32Array.from(text.split(' ').flatMap(vectorOf)),
  embed: async (texts) => Float32Array.from(texts.flatMap(vectorOf)),
};

const POINT = { a: 0.4, b: 1.3 };

async function askSurrogate(model) {
  const { values } = await predictJob(model, { name: 'points.csv', contents: 'a,b\n0.4,1.3' });
  const slopes = model.derivativeOrder > 0 && model.gradient(POINT);
  return [model.predict(POINT), values, slopes, model.hasUncertainty && model.uncertainty(POINT)];
}

const USERS = {
  surrogate: async (bytes) => askSurrogate(await loadSurrogate(bytes)),
  outputs: async (bytes) => askSurrogate(await loadMultiSurrogate(bytes)),
  async bsde(bytes) {
    const solution = await loadBsde(bytes);
    return [solution.y(0, 0.5), solution.y(0.5, 0.55), solution.z(0.5, 0.55)];
  },
  async pde(bytes) {
    const solution = await loadPde(bytes);
    const point = solution.pointAt(solution.inputs.map(() => 0.4));
    return [solution.value(point), solution.gradient(point)];
  },
  control: async (bytes) => (await loadControl(bytes)).decide(0.5, { x: 1 }),
  hedge: async (bytes) => (await loadControl(bytes)).decide(0.5, { S: 100, held: 0.5, profit: 0 }),
  heads: async (bytes) => (await loadHeads(bytes, ENCODER)).scoreBatch(['Firm gains strongly']),
  async pricer(bytes) {
    const quotes = [90, 100, 110].map((strike) => ({ expiry: 1, strike, volatility: 0.2 }));
    const request = { model: await loadPricer(bytes), quotes, market: { spot: 100, rate: 0 }, check: false };
    return (await calibrate({ ...request, threads: 1 })).parameters;
  },
  async stopping(bytes) {
    const policy = await loadStopping(bytes);
    const answer = policy.decide({ time: policy.times[1] ?? 0, state: { S: 95, timber: 1.5 } });
    return [answer, answer.action.length];
  },
  async surface(bytes) {
    const [surface, place] = [await loadSurface(bytes), { strike: 95, expiry: 0.5 }];
    // Local volatility is NaN by design where a surface has arbitrage.
    return [
      surface.price({ right: 'put', ...place }),
      surface.density(place),
      surface.localVolatility(place) || 0,
    ];
  },
  async text(bytes) {
    const model = await loadTextModel(bytes);
    return [model.score('Firm gains strongly'), model.explain('Firm falls badly')];
  },
  network: async (bytes) => predict(modelFromBytes(bytes), 'net', [0.5]),
  inverse: async (bytes) => (await (await loadInverse(bytes)).guess(swaptionDay(0.5))).parameters,
  async optimiser(bytes) {
    const optimiser = await loadOptimiser(bytes);
    return (await calibrate({ model: 'hull-white', ...swaptionDay(0.5), optimiser, threads: 1 })).parameters;
  },
};

const FOLDER = new URL('saved/', import.meta.url);

const KEPT = readdirSync(FOLDER).map((name) => ({
  name,
  bytes: new Uint8Array(readFileSync(new URL(name, FOLDER))),
  use: USERS[name.split('.')[0]],
}));

export const SAVED = [...KEPT, ...CHECKPOINTS];
