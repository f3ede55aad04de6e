// Does the sentiment of StockNet's tweets (Xu and Cohen 2018) predict returns? The data is not part of Kolmo.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BacktestResult, readBacktest } from '@kolmo/jobs/backtest';

const TICKERS = ['INTC', 'JPM', 'WMT', 'XOM'];
const HORIZONS = [1, 5];

/** `folder` holds tweets.csv, with the columns time, ticker and text, and a file of prices for each ticker. */
export function studyStockNet(folder: string): Promise<BacktestResult[]> {
  const files = Object.fromEntries(TICKERS.map((ticker) => [ticker, `${ticker}.csv`]));
  const job = {
    headlines: 'tweets.csv',
    prices: { files },
    close: '16:00 America/New_York',
    trials: HORIZONS.length,
  };
  return Promise.all(
    HORIZONS.map(async (horizon) => {
      const backtest = await readBacktest({
        name: 'StockNet',
        contents: JSON.stringify({ ...job, horizon }),
      });
      return (await backtest.run(async (name) => ({ name, contents: await readFile(join(folder, name)) })))
        .result;
    }),
  );
}
