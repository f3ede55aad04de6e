// Steps 6 and 7: new rows like those of the history, from a joint normal distribution or a variational autoencoder.
import { add, column, drawNormals, exp, mul, randomStream, slice, square, sub, sum } from '@kolmo/kernel';
import { joined, multiplySync } from '@kolmo/math';
import { cosine, defineObjective, mlp, predict, tensorsOf, train, variable } from '@kolmo/nn';
import type { EngineOptions } from '@kolmo/nn';
import { normalSource } from '../draws.js';
import { matrixOf, principalAxes, rowsOf, type Rows } from '../rows.js';

export const GENERATORS = ['normal', 'autoencoder'] as const;
export type Generator = (typeof GENERATORS)[number];

type Normals = ReturnType<typeof normalSource>;
/** Gives that many rows, one after another. */
type Draw = (count: number) => Float64Array;

function normalDraws(history: Rows, normals: Normals): Draw {
  const { directions, deviations } = principalAxes(history, 1 - 1e-6);
  if (directions.length === 0) return (count) => new Float64Array(count * history[0].length);
  const factor = matrixOf(directions.map((direction, k) => direction.map((x) => x * deviations[k])));
  return (rows) =>
    multiplySync({ values: normals(rows * factor.rows), rows, columns: factor.rows }, factor).values;
}

const LATENT = 8;
const AUTOENCODER = { steps: 1500, batch: 64, rate: 0.005, hidden: 32 };
/** Of a column's noise, as a logarithm. Without it, a column that is constant would have infinite likelihood. */
const LEAST_NOISE = -3;

/** Kingma and Welling's, with a normal likelihood whose variance is learned for each column. */
async function autoencoderDraws(history: Rows, normals: Normals, options: EngineOptions): Promise<Draw> {
  const width = history[0].length;
  const { steps, batch, rate, hidden } = AUTOENCODER;
  const objective = defineObjective({
    parts: {
      encoder: mlp({
        inputs: width,
        hidden: [hidden],
        outputs: 2 * LATENT,
        activation: 'elu',
        outputGain: 0.1,
      }),
      decoder: mlp({ inputs: LATENT, hidden: [hidden], outputs: width, activation: 'elu' }),
      logNoise: variable({ length: width, start: -0.5, lower: LEAST_NOISE }),
    },
    loss({ encoder, decoder, logNoise }) {
      const row = column('row', width);
      const code = encoder(row);
      const [centre, logSpread] = [slice(code, 0, LATENT), slice(code, LATENT, LATENT)];
      const latent = add(centre, mul(exp(logSpread), drawNormals(randomStream(), LATENT)[0]));
      const miss = mul(sub(decoder(latent), row), exp(mul(-1, logNoise)));
      const divergence = sub(mul(0.5, add(square(centre), exp(mul(2, logSpread)))), logSpread);
      return add(sum(add(mul(0.5, square(miss)), logNoise)), sum(divergence));
    },
  });
  const table = { rows: history.length, columns: { row: joined(history) } };
  const fit = await train(objective, { ...options, ...table, steps, batch, rate: cosine(rate), clip: width });
  const noise = tensorsOf(fit)['logNoise.value'].map(Math.exp);
  return (count) => {
    const decoded = predict(fit, 'decoder', normals(count * LATENT), { device: options.device });
    return normals(decoded.length).map((z, at) => decoded[at] + z * noise[at % width]);
  };
}

/** Of each column's standard deviation. Tomorrow need not keep to the history's correlations. */
const INDEPENDENT_SHARE = 0.3;

/**
 * Each row is stretched by its own factor, from 1 to `widening`, so that the history is covered densely and its
 * surroundings thinly.
 */
export async function generatorOf(
  history: Rows,
  { generator, widening }: { readonly generator: Generator; readonly widening: number },
  options: EngineOptions,
): Promise<(count: number) => Rows> {
  const normals = normalSource(options.seed ?? 1);
  const draw =
    generator === 'normal'
      ? normalDraws(history, normals)
      : await autoencoderDraws(history, normals, options);
  return (count) => {
    const rows = rowsOf(draw(count), count);
    const noise = rowsOf(normals(count * rows[0].length), count);
    return rows.map((row, k) => {
      const stretch = 1 + ((widening - 1) * ((k % 16) + 0.5)) / 16;
      return row.map((value, j) => stretch * (value + INDEPENDENT_SHARE * noise[k][j]));
    });
  };
}
