// Chains with known forwards and rates. Prices use a logistic distribution of the terminal price, which has a
// closed form and obeys put-call parity exactly.

export const SPOT = 4000;
export const TODAY = '2024-03-12';
export const YIELD = 0.015;

export const rateAt = (time) => 0.03 + 0.01 * time;
export const forwardAt = (time) => SPOT * Math.exp((rateAt(time) - YIELD) * time);
export const discountAt = (time) => Math.exp(-rateAt(time) * time);
export const smileAt = (strike) => 0.2 - 0.1 * Math.log(strike / SPOT) + Math.log(strike / SPOT) ** 2;

export function generate({ days = [38, 101, 374], strikes = [3600, 3800, 4000, 4200, 4400] } = {}) {
  return days.flatMap((count) =>
    strikes.map((strike) => {
      const time = count / 365;
      const scale = 0.12 * SPOT * Math.sqrt(time);
      const price = (sign) =>
        discountAt(time) * scale * Math.log1p(Math.exp((sign * (forwardAt(time) - strike)) / scale));
      const sides = (sign) => ({ mid: price(sign), bid: price(sign) * 0.99, ask: price(sign) * 1.01 });
      const date = new Date(Date.parse(TODAY) + count * 864e5).toISOString().slice(0, 10);
      return { days: count, time, date, strike, call: sides(1), put: sides(-1) };
    }),
  );
}

export const occ = ({ date, strike }, right, root = 'IDX') =>
  `${root}${date.slice(2).replaceAll('-', '')}${right[0].toUpperCase()}${String(strike * 1000).padStart(8, '0')}`;

/** One line for each row, with both rights on it. */
export const wide = (header, cells, rows = generate()) =>
  [header, ...rows.map((row) => cells(row).join())].join('\n');

/** One line for each option. */
export const long = (header, cells, rows = generate(), rights = ['call', 'put']) =>
  [
    header,
    ...rows.flatMap((row) => rights.map((right) => cells({ ...row, ...row[right], right }).join())),
  ].join('\n');

export const plain = (rows = generate(), rights = ['call', 'put']) =>
  long('days,strike,right,bid,ask', (q) => [q.days, q.strike, q.right, q.bid, q.ask], rows, rights);
