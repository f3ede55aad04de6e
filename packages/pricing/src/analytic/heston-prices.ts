// European options that each have their own Heston parameters, as scenarios and a surrogate's labels do.
import { InputError, type Runtime } from '@kolmo/kernel';
import { RATE_RANGE, validate } from '@kolmo/market';
import { hestonSchema } from '@kolmo/sde';
import * as z from 'zod';
import { type Columns, type Fields, type SpotContract, unknownField } from './contract.js';
import { FourierGrid } from './fourier-grid.js';
import { ANY_EXPIRY, termsSchema, toleranceSchema, TOLERANCES, WORST_ERROR } from './fourier.js';
import { hestonCharacteristic, type HestonParameter } from './heston-moments.js';
import { batchCall, type BatchOptions, type RejectedRow } from './rows.js';

export type HestonOption = Omit<SpotContract, 'cash'> & Readonly<Record<HestonParameter, number>>;

export interface HestonPrices {
  /** NaN in the rows that `rejected` lists. */
  readonly price: Float64Array;
  readonly rejected: readonly RejectedRow[];
  readonly runtime: Runtime;
}

const rowSchema = hestonSchema.omit({ type: true }).extend({
  ...termsSchema.shape,
  right: z.literal([1, -1], 'must be "call" or "put" (in an array also 1 or -1)'),
  spot: z.number().positive(),
  rate: z.number().gt(RATE_RANGE[0]).lt(RATE_RANGE[1]),
  dividendYield: z.number().gt(-1).lt(1),
});
type Row = z.output<typeof rowSchema>;

/** Each field is one value or an array. A bad row is listed in `rejected` and does not affect the others. */
export async function hestonPrices(
  options: Columns<HestonOption>,
  { tolerance = TOLERANCES.contour, ...runOptions }: BatchOptions & { readonly tolerance?: number } = {},
): Promise<HestonPrices> {
  validate(toleranceSchema, tolerance, 'tolerance');
  const fields = Object.keys(rowSchema.shape);
  const field = Object.keys(validate(z.looseObject({}), options)).find((name) => !fields.includes(name));
  if (field !== undefined) throw unknownField(field, fields, 'a Heston');
  const { rows, columns } = batchCall(options as Fields, {
    model: 'black-scholes',
    isDigital: false,
    fields,
  });

  const rejected: RejectedRow[] = [];
  const good: { row: number; option: Row; forward: number }[] = [];
  for (let row = 0; row < rows; row++) {
    const given: Record<string, number> = {};
    for (const name of fields)
      given[name] = typeof columns[name] === 'number' ? columns[name] : columns[name][row];
    try {
      const option = validate(rowSchema, given);
      good.push({
        row,
        option,
        forward: option.spot * Math.exp((option.rate - option.dividendYield) * option.expiry),
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      rejected.push({ row, kind: 'invalid', field: error.place.field!, reason: error.message });
    }
  }

  const { values, errors, runtime } = await new FourierGrid(hestonCharacteristic, {
    expiry: good.map(({ option }) => option.expiry || ANY_EXPIRY),
    logStrike: good.map(({ option, forward }) => Math.log(option.strike / forward)),
    scenarios: hestonCharacteristic.parameters.map((name) => good.map(({ option }) => option[name])),
    slopes: 'none',
    tolerance,
  }).evaluate([], runOptions);

  const price = new Float64Array(rows).fill(NaN);
  good.forEach(({ row, option: { right, strike, expiry, rate }, forward }, at) => {
    if (expiry > 0 && !(errors[at] <= Math.max(WORST_ERROR, 100 * tolerance))) {
      rejected.push({
        row,
        kind: 'undetermined',
        field: 'volOfVol',
        reason: 'The Fourier integral does not converge.',
      });
      return;
    }
    const timeValue = expiry > 0 ? forward * values[at] : 0;
    price[row] = Math.exp(-rate * expiry) * (timeValue + Math.max(right * (forward - strike), 0));
  });
  return { price, rejected: rejected.sort((a, b) => a.row - b.row), runtime };
}
