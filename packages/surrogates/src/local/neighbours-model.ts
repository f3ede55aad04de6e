import type { ModelKind } from '../model.js';
import { KdTree } from './kd-tree.js';
import { sitesOf, standardise, widthOf, type Sites } from './sites.js';

/** Squared distances this close are a tie, so that rounding does not choose among the neighbours on a grid. */
export const TIE = 1 + 1e-9;

export class Neighbours {
  readonly #tree: KdTree;

  constructor(private readonly sites: Sites) {
    this.#tree = new KdTree(sites.points, sites.centres.length);
  }

  /** The mean label at the `count` sites nearest `z` and any that tie with the last, leaving out site `skip`. */
  mean(z: Float64Array, count: number, skip = -1): number {
    const { means, counts } = this.sites;
    const nearest = new Float64Array(Math.min(count, means.length)).fill(Infinity);
    const last = nearest.length - 1;
    this.#tree.search(z, Infinity, (site, distance) => {
      if (site === skip) return nearest[last];
      let at = last;
      for (; at > 0 && nearest[at - 1] > distance; at--) nearest[at] = nearest[at - 1];
      nearest[at] = distance;
      return nearest[last];
    });
    const reach = nearest[last] * TIE;
    let [sum, rows] = [0, 0];
    this.#tree.search(z, reach, (site) => {
      if (site === skip) return reach;
      sum += counts[site] * means[site];
      rows += counts[site];
      return reach;
    });
    return sum / rows;
  }
}

export const neighboursModel: ModelKind = {
  name: 'nearest-neighbours',
  evaluator(model) {
    const sites = sitesOf(model);
    const count = widthOf(model, 'neighbours');
    const neighbours = new Neighbours(sites);
    const z = new Float64Array(model.domain.length);
    return { value: (x) => neighbours.mean(standardise(sites, x, z), count) };
  },
};
