import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import type { EntityLinker } from './entities.js';
import type { Neighbours } from './linear/solve.js';
import { checkTexts } from './tokens.js';

export interface EntityEdge {
  readonly source: string;
  readonly target: string;
  /** Texts that name both. */
  readonly count: number;
  /** That count over the geometric mean of their own counts: 1 if neither appears without the other. */
  readonly weight: number;
}

export interface EntityGraph {
  /** With the positions of the texts that name it. */
  readonly nodes: readonly { readonly id: string; readonly texts: readonly number[] }[];
  /** The heaviest first. */
  readonly edges: readonly EntityEdge[];
}

/** A text that names more is a list, which says little of any pair and would add their square in edges. */
const MOST_IN_A_TEXT = 20;

/** Joins the entities that texts name together. */
export function entityGraph(texts: readonly string[], linker: EntityLinker): EntityGraph {
  checkTexts(texts);
  const nodes = new Map<string, { id: string; texts: number[]; partners: Map<string, number> }>();
  for (const [row, text] of texts.entries()) {
    const ids = [...new Set(linker(text).map(({ id }) => id))].sort();
    for (const [i, id] of ids.entries()) {
      if (!nodes.has(id)) nodes.set(id, { id, texts: [], partners: new Map() });
      const node = nodes.get(id)!;
      node.texts.push(row);
      if (ids.length > MOST_IN_A_TEXT) continue;
      for (const other of ids.slice(i + 1)) node.partners.set(other, (node.partners.get(other) ?? 0) + 1);
    }
  }
  const edges = [...nodes.values()].flatMap((node) =>
    [...node.partners].map(([target, count]) => {
      const weight = count / Math.sqrt(node.texts.length * nodes.get(target)!.texts.length);
      return { source: node.id, target, count, weight };
    }),
  );
  return {
    nodes: [...nodes.values()].map((node) => ({ id: node.id, texts: node.texts })),
    edges: edges.sort((a, b) => b.weight - a.weight),
  };
}

export interface NeighbourOptions {
  /** The weight of a pair of texts on one entity, where a label has 1. Default 0.02. */
  readonly strength?: number;
  /** How many of an entity's heaviest edges to follow. Default 2. */
  readonly edges?: number;
}

/**
 * Pairs each text with the latest one before it on the same entity, and with the latest on each entity that the graph
 * joins to it, scaled by the edge's weight. Give the texts in time order.
 */
export function neighboursOf(graph: EntityGraph, options: NeighbourOptions = {}): Neighbours[] {
  checkSettings('neighboursOf', options, ['strength', 'edges']);
  const strength = positiveNumber('strength', options.strength ?? 0.02);
  const most = wholeNumber('edges', options.edges ?? 2, 0, 100);
  const links = new Map(graph.nodes.map(({ id, texts }) => [id, [{ texts, weight: 1 }]]));
  for (const { source, target, weight } of graph.edges) {
    const [one, other] = [links.get(source)!, links.get(target)!];
    if (one.length <= most) one.push({ texts: other[0].texts, weight });
    if (other.length <= most) other.push({ texts: one[0].texts, weight });
  }
  const pairs: Neighbours[] = [];
  for (const { id, texts } of graph.nodes) {
    for (const { texts: others, weight } of links.get(id)!) {
      let latest = -1;
      for (const row of texts) {
        while (others[latest + 1] < row) latest++;
        if (latest >= 0) pairs.push([others[latest], row, strength * weight]);
      }
    }
  }
  return pairs;
}
