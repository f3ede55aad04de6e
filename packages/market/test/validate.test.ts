import { InputError } from '@kolmo/kernel/errors';
import { marketSchema, validate } from '@kolmo/market';
import { expect, test } from 'vitest';
import * as z from 'zod';

const job = z.strictObject({
  market: marketSchema.optional(),
  model: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('heston'), rho: z.number().min(-1).max(1) }),
      z.strictObject({ type: z.literal('black-scholes'), volatility: z.number().positive() }),
    ])
    .optional(),
  right: z.enum(['call', 'put']).optional(),
  paths: z.int().min(2).optional(),
});

test.each([
  [{ market: { spot: 100, rate: 5 } }, 'market.rate', /got 5\. If that is a percentage, write 0\.05\./],
  [{ market: { spot: 100, rate: -0.618873 } }, 'market.rate', /write -0\.00618873\./],
  [{ market: { spot: 100, rate: '2%' } }, 'market.rate', /a finite number or an object, got "2%".*0\.02/],
  [{ market: { spot: '100', rate: 0 } }, 'market.spot', /quotation marks/],
  [{ market: { spot: '2727,72', rate: 0 } }, 'market.spot', /a point as the decimal mark/],
  [{ market: { spot: NaN, rate: 0 } }, 'market.spot', /got NaN/],
  [{ market: { spot: [1, -2], rate: 0 } }, 'market.spot[1]', /must be above 0, got -2/],
  [{ market: { spot: 100 } }, 'market.rate', /is missing/],
  [{ market: { spot: 100, rtae: 0 } }, 'market.rtae', /Did you mean "rate"\?/],
  [
    { market: { spot: 1, rate: 0, dividendYeild: 0 } },
    'market.dividendYeild',
    /Did you mean "dividendYield"\?/,
  ],
  [{ market: { spot: 1, rate: 0, colour: 0 } }, 'market.colour', /fields are spot, rate, dividendYield/],
  [{ market: { spot: [1, 2], rate: 0, dividendYield: [0] } }, 'market.dividendYield', /2 spots, got 1/],
  [{ market: { spot: 1, rate: { times: [2, 1], rates: [0, 0] } } }, 'market.rate.times[1]', /later than/],
  [{ market: { spot: 1, rate: { times: [1], rates: [3.5] } } }, 'market.rate.rates[0]', /write 0\.035/],
  [{ market: { spot: 1, rate: { time: [1], rates: [0] } } }, 'market.rate.time', /Did you mean "times"/],
  [{ model: { type: 'heston', rho: -70 } }, 'model.rho', /at least -1, got -70.*write -0\.7\./],
  [{ model: { type: 'Hestn' } }, 'model.type', /got "Hestn"\. Did you mean "heston"\?/],
  [{ model: {} }, 'model.type', /is missing: it must be "heston" or "black-scholes"/],
  [{ right: 'Call' }, 'right', /Did you mean "call"\?/],
  [{ paths: 2.5 }, 'paths', /whole number, got 2\.5/],
])('names the field and the fix for %j', (value, field, message) => {
  expect(() => validate(job, value)).toThrow(InputError);
  expect(() => validate(job, value)).toThrow(message);
  expect(() => validate(job, value)).toThrow(expect.objectContaining({ place: { field } }));
});

test('returns the parsed value, and puts the given name before the field', () => {
  expect(validate(marketSchema, { spot: 100, rate: 0.02 })).toEqual({ spot: 100, rate: 0.02 });
  expect(() => validate(marketSchema, { spot: 0, rate: 0 }, 'market')).toThrow(
    /^market\.spot must be above 0/,
  );
  expect(() => validate(marketSchema, null)).toThrow('The input must be an object, got null.');
});

test('a Date is named, with the text to write in its place', () => {
  const market = { spot: 100, rate: 0, date: new Date() };
  expect(() => validate(job, { market })).toThrow(/market\.date .* got a Date\. .*toISOString/);
});
