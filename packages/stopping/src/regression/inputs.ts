// What is regressed on.
import { elementsOf, gather, InputError, max, min, parameter, type Expr } from '@kolmo/kernel';
import { type KernelValues, parseFormula } from '@kolmo/sde/engine';
import type { DecisionProblem, Feature, Named, Scene } from '../problem.js';
import type { Design } from '../settings.js';

export interface Inputs {
  readonly key: string;
  at(scene: Scene): readonly Feature[];
}

const MOST_INPUTS = 600;

/** The variables that tell one path from another, each once. A discount factor says nothing about the future. */
export function distinctVariables(variables: Named): [name: string, value: Expr][] {
  const all = Object.entries(variables).filter(([name]) => name !== 'discount');
  return all.filter(([, value], k) => all.findIndex(([, other]) => other === value) === k);
}

function checked(features: readonly Feature[]): readonly Feature[] {
  if (features.length <= MOST_INPUTS) return features;
  const message = `features must give at most ${MOST_INPUTS} values, got ${features.length}.`;
  throw new InputError(message, { field: 'features' });
}

/** The formulas that a user typed, or else the problem's own choice, or else every variable. */
export function inputsOf(problem: DecisionProblem, formulas?: readonly string[]): Inputs {
  const plain = (values: readonly Expr[]): Feature[] =>
    values.flatMap(elementsOf).map((value) => ({ value }));
  return {
    key: JSON.stringify(formulas ?? 'own'),
    at(scene) {
      if (formulas) {
        const scope = { t: scene.time, ...problem.names?.(scene), ...scene.variables };
        return checked(plain(formulas.map((text, k) => parseFormula(text, scope, `features[${k}]`))));
      }
      const variables = distinctVariables(scene.variables).map(([, value]) => value);
      return checked(problem.features?.(scene) ?? plain(variables));
    },
  };
}

/** Some of the inputs, by position. */
export const onlyInputs = (inputs: Inputs, kept: readonly number[]): Inputs => ({
  key: `${inputs.key} ${kept.join()}`,
  at(scene) {
    const all = inputs.at(scene);
    return kept.map((k) => all[k]);
  },
});

export type Box = NonNullable<Design['domain']>;

export const boxValues = (box: Box): KernelValues =>
  Object.fromEntries(Object.entries(box).map(([name, range]) => [`box.${name}`, range]));

/** The scene with new values, given their old ones and the box's ends, for the variables that a box names. */
export function inBox(scene: Scene, box: Box, place: (value: Expr, low: Expr, high: Expr) => Expr): Scene {
  const placed = new Map(
    Object.keys(box).map((name) => {
      const [value, ends] = [scene.variables[name], parameter(`box.${name}`, 2)];
      return [value, place(value, gather(ends, 0), gather(ends, 1))];
    }),
  );
  const variables = Object.entries(scene.variables).map(([name, value]) => [
    name,
    placed.get(value) ?? value,
  ]);
  return { ...scene, variables: Object.fromEntries(variables) };
}

/** Beyond the box that it was trained on, a fit keeps its value at the edge. */
export const withinBox = (inputs: Inputs, box: Box): Inputs => ({
  key: `${inputs.key} within ${Object.keys(box).join()}`,
  at: (scene) => inputs.at(inBox(scene, box, (value, low, high) => min(max(value, low), high))),
});
