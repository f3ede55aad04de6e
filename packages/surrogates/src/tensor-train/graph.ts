import { basisFormula } from '../chebyshev/graph.js';
import type { SurrogateKind } from '../graph.js';
import { CompiledTrain } from './compiled.js';
import { tensorTrainModel } from './evaluator.js';
import { trainFormula } from './formula.js';
import { linksOf, polynomialCount } from './train.js';

export const tensorTrainKind: SurrogateKind = {
  ...tensorTrainModel,
  evaluator: (model) => new CompiledTrain(linksOf(model)),
  formula(model, weight) {
    const links = linksOf(model);
    const bases = links.map((link) => basisFormula({ ...link, count: polynomialCount(link.core) }, weight));
    const train = trainFormula(links, weight);
    return (x) => train(bases.map((basis) => basis(x)));
  },
};
