// Made-up headlines and prices for three firms. A morning's headline moves the return that follows that day's close.
import { writeCsv } from '@kolmo/io/write';
import { addTenor } from '@kolmo/market';
import { seededUniform } from '@kolmo/math/seeded';

const FIRMS = { ALFA: 'Alfa Mining', BRVO: 'Bravo Foods', CHRL: 'Charlie Air' };
const WORDS = {
  good: ['beats profit estimates', 'raises its outlook', 'is upgraded to buy', 'shares jump on strong sales'],
  bad: ['misses profit estimates', 'cuts its outlook', 'is downgraded to sell', 'shares fall on weak sales'],
};
const SESSIONS = 400;
const NEWS_CHANCE = 0.4;
/** Of a day's return: the deviation of its noise, and what one headline adds. */
const [NOISE, IMPACT] = [0.015, 0.006];

export function generateNews(seed = 1): Record<'headlines' | 'prices', string> {
  const uniform = seededUniform(seed);
  const dates = ['2024-01-02'];
  while (dates.length < SESSIONS) dates.push(addTenor(dates.at(-1)!, '1BD'));
  const news: [time: string, headline: string][] = [];
  const prices = Object.entries(FIRMS).map(([ticker, name]) => {
    let price = 100;
    const closes = dates.map((date) => {
      const close = Number(price.toFixed(2));
      const tone = uniform() < NEWS_CHANCE ? Math.sign(uniform() - 0.5) : 0;
      if (tone !== 0) {
        const words = WORDS[tone > 0 ? 'good' : 'bad'][Math.floor(4 * uniform())];
        news.push([
          `${date} ${10 + Math.floor(2 * uniform())}:${10 + Math.floor(50 * uniform())}`,
          `${name} ${words}`,
        ]);
      }
      price *= 1 + IMPACT * tone + NOISE * Math.sqrt(6) * (uniform() - uniform());
      return close;
    });
    return [ticker, closes];
  });
  news.sort(([a], [b]) => a.localeCompare(b));
  return {
    headlines: writeCsv({ time: news.map(([time]) => time), headline: news.map(([, text]) => text) }),
    prices: writeCsv({ date: dates, ...Object.fromEntries(prices) }),
  };
}
