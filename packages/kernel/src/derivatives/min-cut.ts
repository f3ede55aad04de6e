interface Arc {
  readonly to: Vertex;
  spare: number;
  back: Arc;
}

/** A vertex of a network. `drain` is the capacity of its arc to the sink. */
export class Vertex {
  readonly arcs: Arc[] = [];

  constructor(public drain = 0) {}

  connect(to: Vertex, capacity: number): void {
    const arc = { to, spare: capacity } as Arc;
    arc.back = { to: this, spare: 0, back: arc };
    this.arcs.push(arc);
    to.arcs.push(arc.back);
  }
}

/** Sends flow along a shortest path to the sink. If there is none, returns the vertices within reach. */
function augment(source: Vertex, cutOff: ReadonlySet<Vertex>): Iterable<Vertex> | undefined {
  const arrivals = new Map<Vertex, Arc | undefined>([[source, undefined]]);
  for (const vertex of arrivals.keys()) {
    if (vertex.drain > 0) {
      const path: Arc[] = [];
      for (let arc = arrivals.get(vertex); arc; arc = arrivals.get(arc.back.to)) path.push(arc);
      const flow = path.reduce((least, { spare }) => Math.min(least, spare), vertex.drain);
      vertex.drain -= flow;
      for (const arc of path) {
        arc.spare -= flow;
        arc.back.spare += flow;
      }
      return undefined;
    }
    for (const arc of vertex.arcs) {
      if (arc.spare > 0 && !arrivals.has(arc.to) && !cutOff.has(arc.to)) arrivals.set(arc.to, arc);
    }
  }
  return arrivals.keys();
}

/** The sources' side of the minimum cut nearest to them. Every path to the sink needs a finite arc. */
export function minimumCut(sources: readonly Vertex[]): Set<Vertex> {
  const side = new Set<Vertex>();
  for (const source of sources) {
    while (!side.has(source)) for (const vertex of augment(source, side) ?? []) side.add(vertex);
  }
  return side;
}
