// Euler's scheme for any system, and Milstein's. A state whose drift, diffusion and jumps are all proportional
// to itself is stepped in logarithms: it keeps its sign, and costs an exponential only where its value is read.
import {
  add,
  broadcast,
  constant,
  div,
  dot,
  exp,
  gather,
  gt,
  log,
  log1p,
  max,
  mean,
  mul,
} from '@kolmo/kernel';
import { min, SCALAR, select, slice, sqrt, square, sub, sum, type Expr } from '@kolmo/kernel';
import { dependsOn, factored, quotient, squareOf, type Factored } from '../algebra.js';
import type { Dynamics, GaussianPart, Step } from '../dynamics.js';
import type { System, Variable } from '../system.js';
import { jumpEffects, jumpFactors } from './formula-jumps.js';
import { diffusionSlope } from './milstein.js';
import { logShare, normalsFrom, raiseInLogs } from './transitions.js';

/** A variable with the coefficients of what is stepped: itself, or else its return. */
interface Stepped extends Variable {
  readonly inLogs: boolean;
  /** By the position of their kind. */
  readonly jumps: readonly { readonly kind: number; readonly size: Expr }[];
}

type EulerState = {
  /** Each variable, or the logarithm of its ratio to its starting value. */
  readonly coordinates: Readonly<Record<string, Expr>>;
  /** The product of the jumps so far, for each variable in logarithms that has any. */
  readonly jumped: Readonly<Record<string, Expr>>;
  /** The logarithm of the asset's expected price over its starting value. */
  readonly growth: Expr;
  readonly variance: Expr;
  readonly shock: Expr;
  readonly shockVariance: Expr;
};

function stepped(variable: Variable, system: System): Stepped {
  const { name, symbol, absorbedAt } = variable;
  const jumps = system.jumps.flatMap(({ sizes }, kind) =>
    sizes.has(name) ? { kind, size: sizes.get(name)! } : [],
  );
  const relative = [variable.drift, variable.diffusion, ...jumps.map(({ size }) => size)].flatMap(
    (coefficient) => quotient(coefficient, symbol) ?? [],
  );
  if (relative.length < 2 + jumps.length || absorbedAt !== undefined)
    return { ...variable, jumps, inLogs: false };
  const [drift, diffusion, ...sizes] = relative;
  return {
    ...variable,
    drift,
    diffusion,
    jumps: jumps.map(({ kind }, k) => ({ kind, size: sizes[k] })),
    inLogs: true,
  };
}

const factorOf = (jumped: EulerState['jumped'], name: string): Expr =>
  Object.hasOwn(jumped, name) ? jumped[name] : constant(1);

function noiseOf({ firstFactor, symbol }: Variable, normals: Expr): Expr {
  if (firstFactor === undefined) return constant(0);
  if (symbol.length === SCALAR) return gather(normals, firstFactor);
  return symbol.length === normals.length ? normals : slice(normals, firstFactor, symbol.length);
}

export function euler(system: System, { milstein = false } = {}): Dynamics<EulerState> {
  const { mixer, spot } = system;
  const variables = system.variables.map((variable) => stepped(variable, system));
  const asset = variables[system.variables.indexOf(system.asset)];
  const symbols = variables.map(({ symbol }) => symbol);
  const slopes = new Map(milstein ? variables.map((variable) => [variable, diffusionSlope(variable)]) : []);
  const coefficients = [
    ...variables.flatMap(({ drift, diffusion, jumps }) => [
      drift,
      diffusion,
      ...jumps.map(({ size }) => size),
    ]),
    ...system.jumps.map(({ intensity }) => intensity),
  ];
  const anyCoefficientUses = (...inputs: Expr[]): boolean => coefficients.some((x) => dependsOn(x, inputs));
  const isPlain = system.jumps.length === 0 && variables.every(({ absorbedAt }) => absorbedAt === undefined);

  const driftRate = asset.inLogs ? asset.drift : quotient(asset.drift, asset.symbol);
  const growsByDrift =
    asset.absorbedAt === undefined &&
    asset.jumps.every(({ kind }) => system.jumps[kind].compensated) &&
    !(asset.inLogs && slopes.get(asset));
  const growthRate = growsByDrift && driftRate && !dependsOn(driftRate, symbols) ? driftRate : undefined;
  const isLognormal = asset.inLogs && asset.firstFactor !== undefined && !anyCoefficientUses(asset.symbol);
  const isScalar = asset.symbol.length === SCALAR;
  const hasOwnNormal = isLognormal && isScalar && mixer.ownLoading !== undefined;
  const isBasket = isLognormal && !isScalar && variables.length === 1 && isPlain;

  const valuesOf = ({ coordinates, jumped }: EulerState): Record<string, Expr> =>
    Object.fromEntries(
      variables.map(({ name, initial, inLogs }) => [
        name,
        inLogs ? mul(initial, factorOf(jumped, name), exp(coordinates[name])) : coordinates[name],
      ]),
    );

  function advance(state: EulerState, step: Step, drawn: Expr): EulerState {
    const { dt } = step;
    const values = valuesOf(state);
    const at = (coefficient: Expr): Expr => system.at(coefficient, step, values);
    const split = (coefficient: Expr): Factored => {
      const { fixed, random } = factored(coefficient, symbols);
      return { fixed: at(fixed), random: at(random) };
    };
    const normals = normalsFrom(drawn, 0, system.factors || 1);
    const mixed = mixer.mix(normals);
    const effects = jumpEffects(system, step, values, drawn);
    const jumped = { ...state.jumped };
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

      const { name, inLogs, absorbedAt } = variable;
      let next = add(state.coordinates[name], trend, move);
      const slope = slopes.get(variable);
      if (slope) {
        const curvature = mul(0.5, sqrt(dt), deviation, at(slope), inLogs ? values[name] : 1);
        next = add(next, mul(curvature, sub(square(noiseOf(variable, mixed)), 1)));
      }
      for (const { kind, size } of variable.jumps) {
        if (inLogs) jumped[name] = mul(jumped[name], add(1, effects[kind](size)));
        else next = add(next, effects[kind](size));
      }
      if (absorbedAt !== undefined)
        next = select(gt(values[name], absorbedAt), max(next, absorbedAt), values[name]);
      return [name, next] as const;
    });

    if (growthRate) {
      const gain = mul(at(growthRate), dt);
      growth = add(growth, asset.inLogs ? gain : log1p(gain));
    }
    return { coordinates: Object.fromEntries(coordinates), jumped, growth, variance, shock, shockVariance };
  }

  const zero = constant(0);
  return {
    factors: system.factors + jumpFactors(system),
    dateFactors: 0,
    brownian: jumpFactors(system) === 0,
    exact: isPlain && !anyCoefficientUses(...symbols, system.time),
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
      jumped: Object.fromEntries(
        variables
          .filter(({ inLogs, jumps }) => inLogs && jumps.length > 0)
          .map(({ name, initial }) => [name, broadcast(1, initial.length)]),
      ),
      growth: broadcast(0, asset.initial.length),
      variance: zero,
      shock: zero,
      shockVariance: zero,
    },
    step: advance,
    fallTo(state, price) {
      const { name, initial, inLogs, absorbedAt } = asset;
      const plain = absorbedAt === undefined ? price : max(price, min(state.coordinates[name], absorbedAt));
      const coordinate = inLogs ? logShare(price, mul(initial, factorOf(state.jumped, name))) : plain;
      return { ...state, coordinates: { ...state.coordinates, [name]: coordinate } };
    },
    moveTo(state, moved) {
      const coordinates = { ...state.coordinates };
      for (const { name, initial, inLogs } of variables.filter((each) => Object.hasOwn(moved, each.name))) {
        const value = broadcast(moved[name], initial.length);
        coordinates[name] = inLogs ? log(div(value, mul(initial, factorOf(state.jumped, name)))) : value;
      }
      return { ...state, coordinates };
    },
    observe(state) {
      const values = valuesOf(state);
      const coordinate = state.coordinates[asset.name];
      const start = mul(asset.initial, factorOf(state.jumped, asset.name));
      const expectedPrice = growthRate && mul(asset.initial, exp(state.growth));
      const { shock, shockVariance: variance } = state;
      let gaussian: GaussianPart | undefined;
      if (hasOwnNormal) {
        const forward = mul(start, exp(add(sub(coordinate, shock), mul(0.5, variance))));
        gaussian = { shock, variance, forward };
      } else if (isBasket) {
        gaussian = { shock, variance, forward: mean(expectedPrice!) };
      }
      const heightAbove = (level: Expr): Expr =>
        sub(
          coordinate,
          asset.inLogs ? log(div(level, asset.jumps.length > 0 ? max(start, 1e-30) : start)) : level,
        );
      const bridge = isScalar
        ? { heightAbove, raise: asset.inLogs ? raiseInLogs : add, variance: state.variance }
        : undefined;
      return { variables: values, price: values[asset.name], expectedPrice, gaussian, bridge };
    },
  };
}
