// Euler's scheme for any system. A state whose drift and diffusion are both proportional to itself is
// stepped in logarithms: it keeps its sign, and costs an exponential only where its value is read.
import { add, broadcast, constant, div, dot, exp, gather, log, log1p, mean, mul } from '@kolmo/kernel';
import { SCALAR, slice, sqrt, square, sub, sum, type Expr } from '@kolmo/kernel';
import { dependsOn, factored, quotient, squareOf, type Factored } from '../algebra.js';
import type { Dynamics, GaussianPart, Step } from '../dynamics.js';
import type { System, Variable } from '../system.js';

/** A variable with the coefficients of what is stepped: itself, or else its return. */
interface Stepped extends Variable {
  readonly inLogs: boolean;
}

type EulerState = {
  /** Each variable, or the logarithm of its ratio to its starting value. */
  readonly coordinates: Readonly<Record<string, Expr>>;
  /** The logarithm of the asset's expected price over its starting value. */
  readonly growth: Expr;
  readonly variance: Expr;
  readonly shock: Expr;
  readonly shockVariance: Expr;
};

function stepped(variable: Variable): Stepped {
  const drift = quotient(variable.drift, variable.symbol);
  const diffusion = quotient(variable.diffusion, variable.symbol);
  return drift && diffusion
    ? { ...variable, drift, diffusion, inLogs: true }
    : { ...variable, inLogs: false };
}

function noiseOf({ firstFactor, symbol }: Variable, normals: Expr): Expr {
  if (firstFactor === undefined) return constant(0);
  if (symbol.length === SCALAR) return gather(normals, firstFactor);
  return symbol.length === normals.length ? normals : slice(normals, firstFactor, symbol.length);
}

export function euler(system: System): Dynamics<EulerState> {
  const { mixer, spot } = system;
  const variables = system.variables.map(stepped);
  const asset = variables[system.variables.indexOf(system.asset)];
  const symbols = variables.map(({ symbol }) => symbol);
  const coefficients = variables.flatMap(({ drift, diffusion }) => [drift, diffusion]);
  const anyCoefficientUses = (...inputs: Expr[]): boolean => coefficients.some((x) => dependsOn(x, inputs));

  const driftRate = asset.inLogs ? asset.drift : quotient(asset.drift, asset.symbol);
  const growthRate = driftRate && !dependsOn(driftRate, symbols) ? driftRate : undefined;
  const isLognormal = asset.inLogs && asset.firstFactor !== undefined && !anyCoefficientUses(asset.symbol);
  const isScalar = asset.symbol.length === SCALAR;
  const hasOwnNormal = isLognormal && isScalar && mixer.ownLoading !== undefined;
  const isBasket = isLognormal && !isScalar && variables.length === 1;

  const valuesOf = ({ coordinates }: EulerState): Record<string, Expr> =>
    Object.fromEntries(
      variables.map(({ name, initial, inLogs }) => [
        name,
        inLogs ? mul(initial, exp(coordinates[name])) : coordinates[name],
      ]),
    );

  function advance(state: EulerState, step: Step, normals: Expr): EulerState {
    const { dt } = step;
    const values = valuesOf(state);
    const at = (coefficient: Expr): Expr => system.at(coefficient, step, values);
    const split = (coefficient: Expr): Factored => {
      const { fixed, random } = factored(coefficient, symbols);
      return { fixed: at(fixed), random: at(random) };
    };
    const mixed = mixer.mix(normals);
    let { growth, variance, shock, shockVariance } = state;

    const coordinates = variables.map((variable) => {
      const [drift, diffusion] = [split(variable.drift), split(variable.diffusion)];
      const deviation = mul(diffusion.fixed, sqrt(dt), diffusion.random);
      const varianceTimes = (weight: Expr | number): Expr =>
        mul(weight, square(diffusion.fixed), dt, squareOf(diffusion.random));
      const move = mul(deviation, noiseOf(variable, mixed));
      let trend = mul(drift.fixed, dt, drift.random);
      if (variable.inLogs) trend = add(trend, varianceTimes(-0.5));

      if (variable === asset && isScalar) variance = add(variance, varianceTimes(1));
      if (variable === asset && hasOwnNormal) {
        shock = add(shock, mul(deviation, mul(mixer.ownLoading, noiseOf(variable, normals))));
        shockVariance = add(shockVariance, varianceTimes(square(mixer.ownLoading)));
      }
      if (isBasket) {
        const weights = div(asset.initial, sum(asset.initial));
        shock = add(shock, dot(weights, move));
        shockVariance = add(shockVariance, mul(dt, mixer.varianceOf(mul(weights, diffusion.fixed))));
      }
      return [variable.name, add(state.coordinates[variable.name], trend, move)] as const;
    });

    if (growthRate) {
      const gain = mul(at(growthRate), dt);
      growth = add(growth, asset.inLogs ? gain : log1p(gain));
    }
    return { coordinates: Object.fromEntries(coordinates), growth, variance, shock, shockVariance };
  }

  const zero = constant(0);
  return {
    factors: system.factors,
    dateFactors: 0,
    exact: !anyCoefficientUses(...symbols, system.time),
    scalesWithSpot:
      asset.inLogs &&
      asset.initial === spot &&
      !anyCoefficientUses(asset.symbol, spot) &&
      variables.every((variable) => variable === asset || !dependsOn(variable.initial, [spot])),
    asset: asset.name,
    initial: {
      coordinates: Object.fromEntries(
        variables.map(({ name, initial, inLogs }) => [name, inLogs ? broadcast(0, initial.length) : initial]),
      ),
      growth: broadcast(0, asset.initial.length),
      variance: zero,
      shock: zero,
      shockVariance: zero,
    },
    step: advance,
    observe(state) {
      const values = valuesOf(state);
      const coordinate = state.coordinates[asset.name];
      const expectedPrice = growthRate && mul(asset.initial, exp(state.growth));
      const { shock, shockVariance: variance } = state;
      let gaussian: GaussianPart | undefined;
      if (hasOwnNormal) {
        const forward = mul(asset.initial, exp(add(sub(coordinate, shock), mul(0.5, variance))));
        gaussian = { shock, variance, forward };
      } else if (isBasket) {
        gaussian = { shock, variance, forward: mean(expectedPrice!) };
      }
      const heightAbove = (level: Expr): Expr =>
        sub(coordinate, asset.inLogs ? log(div(level, asset.initial)) : level);
      const bridge = isScalar ? { heightAbove, variance: state.variance } : undefined;
      return { variables: values, price: values[asset.name], expectedPrice, gaussian, bridge };
    },
  };
}
