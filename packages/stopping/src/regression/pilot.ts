// A few paths, to see where the inputs lie on each date and which of them repeat others.
import { add, broadcast, defineKernel, gather, InputError, intParameter } from '@kolmo/kernel';
import { iota, loop, mul, run, scatter, seedParameters, select, stack, sub, toInt } from '@kolmo/kernel';
import { constant, drawNormals, normalCdf, outer, randomStream, type Kernel } from '@kolmo/kernel';
import { choleskySync } from '@kolmo/math';
import { type KernelValues, NOT_FINITE_ADVICE, structureCache } from '@kolmo/sde/engine';
import { type Chain, family, familyOf } from '../paths/chain.js';
import type { Work } from '../work.js';
import { type Box, boxValues, inBox, type Inputs, onlyInputs, withinBox } from './inputs.js';

export interface Pilot {
  /** Without those that are constant, or sums of earlier ones. */
  readonly inputs: Inputs;
  /** What the inputs' formulas read. */
  readonly values: KernelValues;
  readonly costs: readonly number[];
  /** By date, piece and input: the mean, and one over the deviation or else 0. Piece 0 has a choice. */
  readonly scales: Float64Array;
}

const PATHS = 2048;
/** Fewer rows say too little about a piece. */
const FEWEST_ROWS = 8;
/** A share of a variance that is only rounding. */
const ROUNDING = 1e-11;

export const notFinite = (what: string): InputError =>
  new InputError(`${what} is not a finite number on some paths. ${NOT_FINITE_ADVICE}`, { field: 'product' });

const kernels = /* @__PURE__ */ structureCache<{
  kernel: Kernel<never, 'dates' | 'products'>;
  costs: number[];
}>();

function pilotKernel(chain: Chain, inputs: Inputs, box: Box, capacity: number): ReturnType<typeof kernels> {
  const costs = inputs.at(chain.anyScene()).map(({ cost = 1 }) => cost);
  const [size, width] = [costs.length + 1, 2 * (2 * costs.length + 1)];
  const journey = chain.journey(toInt(0));
  const { dates, products } = loop({
    count: intParameter('chain.dates'),
    state: {
      state: chain.today(),
      noise: journey.noise,
      dates: broadcast(0, capacity * width),
      products: broadcast(0, size * size),
    },
    step(before, date) {
      const { states, noise } = journey.advance([before.state], before.noise, date);
      let stream = randomStream({ stream: family(), substream: add(date, 2) });
      const scene = inBox(chain.sceneOf(states[0], date), box, ({ length }, low, high) => {
        const [normals, next] = drawNormals(stream, length || 1);
        stream = next;
        return add(low, mul(sub(high, low), normalCdf(length ? normals : gather(normals, 0))));
      });
      const values = [constant(1), ...inputs.at(scene).map(({ value }) => value)];
      const powers = [...values, ...values.slice(1).map((value) => mul(value, value))];
      const hasChoice = chain.problem.hasChoice?.(scene);
      const pieces = [
        ...powers.map((value) => (hasChoice ? select(hasChoice, value, 0) : value)),
        ...powers.map((value) => (hasChoice ? select(hasChoice, 0, value) : 0)),
      ];
      return {
        state: states[0],
        noise,
        dates: scatter(before.dates, add(mul(date, width), iota(width)), stack(pieces)),
        products: add(before.products, outer(stack(values), stack(values))),
      };
    },
  });
  return { kernel: defineKernel({ sums: { dates, products } }), costs };
}

/** `products` are those of 1 and the inputs. An input that repeats earlier ones leaves Cholesky no pivot. */
function independentInputs(products: Float64Array): number[] {
  const size = Math.sqrt(products.length);
  const norms = Array.from({ length: size }, (_, i) => Math.sqrt(products[i * (size + 1)]) || 1);
  const values = products.map((sum, k) => sum / (norms[k % size] * norms[Math.floor(k / size)]));
  for (let i = 0; i < size; i++) values[i * (size + 1)] += ROUNDING / 100;
  const factor = choleskySync({ values, rows: size, columns: size }).values;
  const kept = [...norms.keys()].filter((i) => i > 0 && factor[i * (size + 1)] ** 2 > 10 * ROUNDING);
  return kept.length > 0 ? kept.map((i) => i - 1) : [0];
}

/** The variables that `box` names are spread evenly over it, as a design's will be. */
export async function pilotOf(
  chain: Chain,
  given: Inputs,
  box: Box,
  { seed, options }: Work,
): Promise<Pilot> {
  const inputs = withinBox(given, box);
  const capacity = 2 ** Math.ceil(Math.log2(Math.max(chain.dates, 16)));
  const { kernel, costs } = kernels(`${capacity} ${inputs.key} ${chain.key}`, () =>
    pilotKernel(chain, inputs, box, capacity),
  );
  const parameters = { ...chain.values, ...boxValues(box), ...seedParameters(seed), ...familyOf('pilot') };
  const { sums } = await run(kernel, { rows: PATHS, parameters }, options);
  if (!sums.products.every(Number.isFinite)) throw notFinite('The payoff, a feature or a state of the model');

  const kept = independentInputs(sums.products);
  const half = 2 * costs.length + 1;
  const scales = new Float64Array(chain.dates * 4 * kept.length);
  for (let date = 0, at = 0; date < chain.dates; date++) {
    for (const piece of [0, 1]) {
      const [own, other] = [(2 * date + piece) * half, (2 * date + 1 - piece) * half];
      const isEnough = sums.dates[own] >= FEWEST_ROWS;
      const total = (k: number): number => sums.dates[own + k] + (isEnough ? 0 : sums.dates[other + k]);
      for (const input of kept) {
        const [mean, squares] = [total(1 + input) / total(0), total(1 + costs.length + input) / total(0)];
        const variance = squares - mean ** 2;
        scales[at++] = mean;
        scales[at++] = variance > ROUNDING * squares ? variance ** -0.5 : 0;
      }
    }
  }
  return {
    inputs: onlyInputs(inputs, kept),
    values: boxValues(box),
    costs: kept.map((k) => costs[k]),
    scales,
  };
}
