import { SCALAR, type Expr } from '../graph/node.js';
import { scatterAdd } from '../graph/vectors.js';
import { either, restrict, settle, termOf, total, type Mask, type Term } from './terms.js';
import { summed } from './vector-rules.js';

interface Account {
  /** A running total that the rest is added to, in place where possible. */
  start?: Expr;
  readonly dense: Term[];
  readonly sparse: { readonly positions: Expr; readonly term: Term }[];
  readonly masks: Mask[];
}

/** The adjoints of one loop body, or of the outermost graph, while their parts come in. */
export class Adjoints {
  readonly #accounts = new Map<Expr, Account>();

  /** Parts for the nodes in `outer` count only where `taken` holds. */
  constructor(
    readonly taken: Mask = [],
    private readonly outer: ReadonlySet<Expr> = new Set(),
  ) {}

  #account(node: Expr): Account {
    if (!this.#accounts.has(node)) this.#accounts.set(node, { dense: [], sparse: [], masks: [] });
    return this.#accounts.get(node)!;
  }

  /** `length` is that of the node that hands the part on; a scalar `node` was repeated that often. */
  add(node: Expr, given: Term, length = node.length, positions?: Expr): void {
    const part = !positions && node.length === SCALAR && length !== SCALAR ? summed(given, length) : given;
    const term = this.outer.has(node) ? restrict(part, this.taken) : part;
    const account = this.#account(node);
    if (positions) account.sparse.push({ positions, term });
    else account.dense.push(term);
    account.masks.push(term.where);
  }

  /** Makes `start` all that `node` has received. It is zero outside `where` and the earlier parts' masks. */
  restart(node: Expr, start: Expr, where?: Mask): void {
    const masks = [...this.#account(node).masks, ...(where ? [where] : [])];
    this.#accounts.set(node, { start, dense: [], sparse: [], masks });
  }

  /** The sum so far as a formula, including what `restart` gave. */
  runningTotal(node: Expr): Expr {
    const { start, dense, sparse } = this.#account(node);
    const sum = settle(total([start && termOf(start), total(dense)]), node.length);
    return sparse.reduce(
      (to, { positions, term }) => scatterAdd(to, positions, settle(term, positions.length)),
      sum,
    );
  }

  /** Undefined if nothing has come in. */
  get(node: Expr): Term | undefined {
    const account = this.#accounts.get(node);
    if (!account?.masks.length) return undefined;
    if (!account.start && account.sparse.length === 0) return total(account.dense);
    return termOf(this.runningTotal(node), account.masks.reduce(either));
  }
}
