// Lays the payments and options of many products out as the rows of a few kernels.
import { column, mul, type Expr } from '@kolmo/kernel';
import type { Discount, Exchange, Flows, Payment } from './flows.js';

/** In one book. */
export const MOST_PAYMENTS = 5_000_000;

/** Rows that one kernel values. */
export interface Group {
  /** Room for this many payments in the bond of each option, or 0 if the rows are certain payments. */
  readonly size: number;
  /** The product that each row belongs to. */
  readonly owners: Int32Array;
  readonly columns: Readonly<Record<string, Float64Array>>;
  /** For rows whose times count from a later date: that date as `now`, and the model's factors then. */
  readonly later?: Readonly<Record<string, number>> | undefined;
}

/** An `Exchange` in a kernel, with its amounts at today's values. */
export interface ExchangeFormulas {
  readonly sign: Expr;
  readonly expiry: Expr;
  readonly strike: Expr;
  /** When `cash` is paid. */
  readonly start: Expr;
  readonly cash: Expr;
  /** These three are vectors, padded with payments of nothing. */
  readonly times: Expr;
  readonly bond: Expr;
  readonly accruals: Expr;
}

/** The columns hold values on the market's curve. `discount` gives any further factor. */
type Discounting = (time: Expr) => Expr;

export const paymentValue = (discount: Discounting): Expr => mul(column('cash'), discount(column('start')));

export function exchangeFormulas(size: number, discount: Discounting): ExchangeFormulas {
  const times = column('times', size);
  return {
    sign: column('sign'),
    expiry: column('expiry'),
    strike: column('strike'),
    start: column('start'),
    cash: paymentValue(discount),
    times,
    bond: mul(column('bond', size), discount(times)),
    accruals: mul(column('accruals', size), discount(times)),
  };
}

type Owned<Row> = readonly [owner: number, row: Row];

/** Sizes go up by at most a quarter, so that few kernels are ever compiled. */
export function roomFor(count: number): number {
  const step = count <= 2 ? 1 : Math.max(4, 2 ** (Math.floor(Math.log2(count)) - 2));
  return step * Math.ceil(count / step);
}

/** Shorter bonds get a kernel of their own once that spares this many padded payments. */
const WORTH_A_KERNEL = 600;

function paymentGroup(rows: readonly Owned<Payment>[], discount: Discount): Group {
  const start = Float64Array.from(rows, ([, { time }]) => time);
  const cash = Float64Array.from(rows, ([, { time, amount }]) => amount * discount(time));
  return { size: 0, owners: Int32Array.from(rows, ([owner]) => owner), columns: { start, cash } };
}

function exchangeGroup(rows: readonly Owned<Exchange>[], size: number, discount: Discount): Group {
  const [times, bond, accruals] = [0, 1, 2].map(() => new Float64Array(rows.length * size));
  rows.forEach(([, option], row) => {
    times.fill(option.bond.at(-1)!.time, row * size, (row + 1) * size);
    option.bond.forEach(({ time, amount, accrual }, k) => {
      const factor = discount(time);
      times[row * size + k] = time;
      bond[row * size + k] = amount * factor;
      accruals[row * size + k] = accrual * factor;
    });
  });
  const [sign, expiry, strike] = (['sign', 'expiry', 'strike'] as const).map((field) =>
    Float64Array.from(rows, ([, option]) => option[field]),
  );
  const { owners, columns } = paymentGroup(
    rows.map(([owner, { cash }]) => [owner, cash]),
    discount,
  );
  return { size, owners, columns: { ...columns, sign, expiry, strike, times, bond, accruals } };
}

/** A group of some of another's rows. */
export function rowsOf({ owners, columns, ...shared }: Group, rows: readonly number[]): Group {
  const picked = Object.entries(columns).map(([name, values]) => {
    const width = values.length / owners.length;
    const part = new Float64Array(rows.length * width);
    rows.forEach((row, k) => part.set(values.subarray(row * width, (row + 1) * width), k * width));
    return [name, part];
  });
  return {
    ...shared,
    owners: Int32Array.from(rows, (row) => owners[row]),
    columns: Object.fromEntries(picked),
  };
}

export function groupsOf(products: readonly (Flows | undefined)[], discount: Discount): Group[] {
  const owned = <Row>(listed: (flows: Flows) => readonly Row[]): Owned<Row>[] =>
    products.flatMap((flows, owner) => (flows ? listed(flows).map((row) => [owner, row] as const) : []));
  const payments = owned((flows) => flows.payments);
  let rest = owned((flows) => flows.options).sort(([, a], [, b]) => b.bond.length - a.bond.length);
  // An empty book still has a group, whose run says what device would have been used.
  const groups = payments.length > 0 || rest.length === 0 ? [paymentGroup(payments, discount)] : [];
  while (rest.length > 0) {
    const [count, size] = [rest.length, roomFor(rest[0][1].bond.length)];
    const cut = rest.findIndex(([, { bond }], k) => {
      const smaller = roomFor(bond.length);
      return smaller <= 0.6 * size && (size - smaller) * (count - k) >= WORTH_A_KERNEL;
    });
    groups.push(exchangeGroup(cut < 0 ? rest : rest.slice(0, cut), size, discount));
    rest = cut < 0 ? [] : rest.slice(cut);
  }
  return groups;
}
