// A made-up equity derivatives book, as the files of a risk job.
import type { RiskFiles, RiskJob } from '@kolmo/jobs/risk';
import { lehmer } from './lehmer.js';

const UNDERLYINGS = 20;
/** Each run of this many trades has the whole book's mix, of which a fifth is American or path-dependent. */
export const MIX = [
  'American',
  'American',
  'Barrier',
  'Weekly barrier',
  'Asian',
  'Stock',
  'Digital',
  'Digital',
  ...Array<string>(17).fill('European'),
];
const EXPIRIES = ['2W', '1M', '2M', '3M', '6M', '9M', '1Y', '18M', '2Y'];
const YEARS = [14 / 365, 1 / 12, 1 / 6, 0.25, 0.5, 0.75, 1, 1.5, 2];
const HEADER = 'Trade ID,Underlying,Product,C/P,Strike,Expiry,Barrier,Monitoring,Vol,Qty';
const DRAWS = 8;

const underlyings = Array.from({ length: UNDERLYINGS }, (_, k) => ({
  name: `U${k + 1}`,
  spot: 20 + 17 * ((7 * k) % UNDERLYINGS),
  volatility: 0.18 + 0.015 * k,
  dividendYield: 0.008 * (k % 5),
}));

function rowOf(index: number, draws: Float64Array): string {
  const [which, when, away, side, size, right, direction, gap] = draws;
  const { name, spot, volatility } = underlyings[Math.floor(UNDERLYINGS * which)];
  const kind = MIX[index % MIX.length];
  const quantity = Math.round(((side < 0.5 ? -1 : 1) * 1e6 * (0.2 + size)) / spot);
  if (kind === 'Stock') return `T${index + 1},${name},Stock,,,,,,,${quantity}`;
  const term = Math.floor(EXPIRIES.length * when);
  const deviation = volatility * Math.sqrt(YEARS[term]);
  const moneyness = 2 * away - 1;
  const isBarrier = kind.endsWith('arrier');
  const isDown = direction < 0.5;
  return [
    `T${index + 1}`,
    name,
    isBarrier ? `${isDown ? 'Down' : 'Up'}-and-${(10 * direction) % 1 < 0.7 ? 'out' : 'in'}` : kind,
    right < 0.5 ? 'C' : 'P',
    (spot * Math.exp(moneyness * deviation)).toFixed(2),
    EXPIRIES[term],
    isBarrier ? (spot * Math.exp((isDown ? -1 : 1) * (0.03 + gap * deviation))).toFixed(2) : '',
    kind === 'Weekly barrier' ? '1W' : '',
    (volatility * (1 - 0.1 * moneyness)).toFixed(4),
    kind === 'Digital' ? Math.round(0.1 * spot * quantity) : quantity,
  ].join();
}

/** One day's Student t moves of every spot and volatility, and of the rate. */
function scenariosOf(count: number): RiskJob['scenarios'] {
  const factors = [
    ...underlyings.map(({ name, volatility }, own) => ({ name, volatility, own, market: 0.7, local: 0.7 })),
    ...underlyings.map(({ name }, own) => ({
      name: `${name}.volatility`,
      volatility: 0.6,
      own,
      market: -0.55,
      local: -0.35,
    })),
    { name: 'rate', volatility: 0.01, own: -1, market: 0.2, local: 0 },
  ];
  return {
    count,
    degreesOfFreedom: 6,
    factors: Object.fromEntries(factors.map(({ name, volatility }) => [name, { volatility }])),
    correlation: factors.map((a) =>
      factors.map((b) => (a === b ? 1 : a.market * b.market + (a.own === b.own ? a.local * b.local : 0))),
    ),
  };
}

export function bookJob(trades: number, scenarios: number): { job: RiskJob; files: RiskFiles } {
  const draws = lehmer(DRAWS * (trades + 1));
  const rows = Array.from({ length: trades }, (_, k) => rowOf(k, draws.subarray(DRAWS * (k + 1))));
  const job = {
    market: { date: '2027-01-04', rate: 0.03 },
    underlyings: Object.fromEntries(underlyings.map(({ name, ...market }) => [name, market])),
    trades: 'book.csv',
    horizon: '1BD',
    scenarios: scenariosOf(scenarios),
  };
  return { job, files: { read: () => [HEADER, ...rows].join('\n') } };
}
