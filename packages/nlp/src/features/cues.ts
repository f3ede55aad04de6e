// Kinds of word that let a model carry what it learned of "rose" over to "surged". They have no weight of their own:
// training decides what each means. Saved models depend on these lists, as on the tokens.
import type { Token } from '../tokens.js';

export const Cue = {
  none: 0,
  up: 1,
  down: 2,
  good: 3,
  bad: 4,
  burden: 5,
  measure: 6,
  higher: 7,
  lower: 8,
} as const;

const LISTS = {
  up: `rise rose risen up upward gain jump surge soar climb rally rallied rallies increase grow grew grown growth higher high
    highest raise boost lift hike expand expansion double triple spike spurt zoom advance rebound accelerate widen swell
    leap leapt pop rocket skyrocket strengthen firmer above top exceed uptick upside uptrend upturn mount bounce`,
  down: `fall fell fallen down downward drop slump plunge plummet tumble slide slid slip sink sank sunk dip decline decrease
    lower low lowest cut reduce reduction slash trim shrink shrank shrunk contraction halve tank crash dive retreat
    ease slow slowdown narrow shed weaken soften below downside downtrend downturn collapse skid crack sag dwindle erode
    selloff pare tick`,
  good: `beat upgrade outperform overweight buy bullish bull strong stronger strongest strength robust solid upbeat positive
    optimistic optimism improve improvement better best win won success successful benefit recover recovery approve
    approval profitable favourable favorable attractive boom shine cheer confident confidence breakthrough award
    efficient efficiency enhance excellent good great pleased delighted impressive impress promising resilient buoy
    turnaround opportunity tailwind accumulate revive revival thrive healthy stellar encouraging hope`,
  bad: `miss downgrade underperform underweight sell bearish bear weak weaker weakest weakness poor downbeat negative
    pessimistic worse worst worsen lose lost fail failure warn warning disappoint disappointment concern worry worries
    worried fear woe trouble hurt hit drag weigh pressure struggle suffer lawsuit sue probe fraud scandal penalty recall
    bankrupt bankruptcy default layoff laid redundant redundancies halt suspend delay cancel crisis recession
    headwind gloomy gloom grim sluggish subdued tepid cautious caution avoid threat threaten dent batter rout
    deteriorate damage reject ban strike shortfall dismal bad slam hammer turmoil`,
  burden: `loss cost expense debt deficit unemployment jobless inflation risk claim provision impairment writedown npa
    inventory inventories stockpile tariff tax death volatility`,
  measure: `profit revenue sale earnings eps income margin ebit ebitda turnover dividend guidance outlook forecast target pt
    share stock order demand output production volume estimate rating result`,
} as const;

function spellingsOf(word: string): string[] {
  const stem = word.replace(/e$/, '');
  const doubled = /[^aeiou][aeiou][bdgmnpt]$/.test(word) ? [word + word.at(-1)] : [];
  const tenses = [stem, ...doubled].flatMap((start) => [`${start}ed`, `${start}ing`]);
  return [word, /(?:s|sh|ch|x)$/.test(word) ? `${word}es` : `${word}s`, ...tenses];
}

const CUE_OF = /* @__PURE__ */ new Map(
  Object.entries(LISTS).flatMap(([kind, words]) =>
    words
      .split(/\s+/)
      .flatMap(spellingsOf)
      .map((word) => [word, Cue[kind as keyof typeof LISTS]] as [string, number]),
  ),
);

const AGAINST = /* @__PURE__ */ new Set(['from', 'compared', 'versus', 'vs', 'against', 'consensus', 'est']);
const COMPARISON_REACH = 14;

/** Whether the quantity at `last` and the one before it tell of a rise (1) or a fall (-1), as in "from 3% to 5%". */
function changeAt(tokens: readonly Token[], last: number): number {
  const { kind, value } = tokens[last];
  let [isAgainst, isTo] = [false, false];
  for (let first = last - 1; first >= 0 && first >= last - COMPARISON_REACH; first--) {
    const earlier = tokens[first];
    if (earlier.kind === kind) {
      if (isAgainst) return Math.sign(earlier.value - value);
      return isTo && tokens[first - 1]?.term === 'from' ? Math.sign(value - earlier.value) : 0;
    }
    isAgainst ||= AGAINST.has(earlier.term);
    isTo ||= earlier.term === 'to';
  }
  return 0;
}

export function cueAt(tokens: readonly Token[], index: number): number {
  const { kind, term, value } = tokens[index];
  if (kind === 'word') return CUE_OF.get(term) ?? Cue.none;
  if (kind === 'year' || Number.isNaN(value)) return Cue.none;
  const change = changeAt(tokens, index);
  if (change !== 0) return change > 0 ? Cue.higher : Cue.lower;
  if (kind !== 'percent') return Cue.none;
  return term[1] === '+' ? Cue.up : term[1] === '-' ? Cue.down : Cue.none;
}
