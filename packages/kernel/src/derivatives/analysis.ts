import type { Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { Activity, Flow } from './flow.js';

/** What reverse mode knows of a prepared graph. */
export class Analysis {
  readonly activity = new Activity([]);
  /** The nodes that may differ between rows. It guides what to tape, and no result depends on it. */
  readonly perRow = new Set<Expr>();

  constructor(readonly scopes: Scopes) {}

  /** Takes in more of the graph: what leads to `outputs` from `shifts` or from nodes known to be active. */
  include(outputs: readonly Expr[], shifts: readonly Expr[] = []): void {
    const flow = new Flow(outputs);
    this.activity.include(flow.active(outputs, (node) => shifts.includes(node) || this.activity.has(node)));
    const differs = ({ op, args }: Expr): boolean =>
      op === 'column' || op === 'row' || (op === 'state' && flow.loopsOf(args[0]).length === 0);
    for (const node of flow.downstream(differs, flow.sources)) this.perRow.add(node);
  }
}
