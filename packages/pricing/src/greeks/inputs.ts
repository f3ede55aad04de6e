// The numbers that a price depends on, and how to move each.
import { InputError, parameter, type Expr } from '@kolmo/kernel';
import { assetCount, dividendYieldOf, shiftRate, spotOf, type Market } from '@kolmo/market';
import { modelSchema, shortRateModelSchema } from '@kolmo/sde';
import { isShortRateModel, processOf, withParameter, type Process } from '@kolmo/sde/engine';

export interface Input {
  /** The kernel parameter that holds it. */
  readonly symbol: Expr;
  readonly kind: 'spot' | 'rate' | 'correlation' | 'parameter';
  /** Its elements. For a matrix, row by row. */
  readonly values: readonly number[];
  readonly shape: 'number' | 'list' | 'matrix';
  /** The process with one element moved, if that is still a valid one. */
  moved(element: number, shift: number): Process | undefined;
}

function input(name: string, parts: Omit<Input, 'symbol'>, isVector: boolean): Input {
  return { symbol: parameter(name, isVector ? parts.values.length : undefined), ...parts };
}

export function marketInputs(process: Process): Record<'spot' | 'rate' | 'dividendYield', Input> {
  const { model, market, scheme } = process;
  const assets = Array.from({ length: assetCount(market) }, (_, asset) => asset);
  const shape = typeof market.spot === 'number' ? 'number' : 'list';
  const changed = (change: Partial<Market>): Process =>
    processOf({ model, market: { ...market, ...change }, scheme });
  const spots = assets.map((asset) => spotOf(market, asset));
  const moveSpot: Input['moved'] = (element, shift) =>
    changed({ spot: spots.with(element, spots[element] + shift) });
  const moveRate: Input['moved'] = (_, shift) => changed({ rate: shiftRate(market.rate, shift) });
  const moveYield: Input['moved'] = (element, shift) =>
    changed({
      dividendYield: assets.map((asset) =>
        shiftRate(dividendYieldOf(market, asset), asset === element ? shift : 0),
      ),
    });
  const several = assets.length > 1;
  const yields = assets.map(() => 0);
  return {
    spot: input('spot', { kind: 'spot', values: spots, shape, moved: moveSpot }, several),
    rate: input('rate', { kind: 'rate', values: [0], shape: 'number', moved: moveRate }, false),
    dividendYield: input('dividendYield', { kind: 'rate', values: yields, shape, moved: moveYield }, several),
  };
}

function validProcess(model: Process['model'], { market, scheme }: Process): Process | undefined {
  try {
    const schema = isShortRateModel(model) ? shortRateModelSchema : modelSchema;
    return schema.safeParse(model).success ? processOf({ model, market, scheme }) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The model's parameters by name, with `correlation` among them if it has one of its own. */
export function modelInputs(process: Process): Map<string, Input> {
  const { model, market, equations, dynamics } = process;
  const { parameters = {}, correlation } = equations;
  const changed = (name: string, value: unknown): Process | undefined =>
    validProcess(withParameter(model, name, value), process);

  const plain = (name: string, value: number | readonly number[]): [string, Input] => {
    const values = [value].flat();
    const isList = typeof value !== 'number';
    const followsSpot =
      model.type === 'black-scholes' && name === 'volatility' && typeof market.spot !== 'number';
    const kind = name === 'correlation' || name === correlation ? 'correlation' : 'parameter';
    const moved: Input['moved'] = (element, shift) =>
      changed(name, isList ? values.with(element, values[element] + shift) : values[0] + shift);
    const shape = isList || followsSpot ? 'list' : 'number';
    return [name, input(`model.${name}`, { kind, values, shape, moved }, isList)];
  };
  const inputs = new Map(Object.entries(parameters).map(([name, value]) => plain(name, value)));
  if (dynamics.factors < 2) return inputs;
  if (typeof correlation === 'number') inputs.set(...plain('correlation', correlation));
  if (typeof correlation === 'object') {
    const moved: Input['moved'] = (element, shift) => {
      const [i, j] = [Math.floor(element / correlation.length), element % correlation.length];
      const value = correlation[i][j] + shift;
      return changed(
        'correlation',
        correlation.with(i, correlation[i].with(j, value)).with(j, correlation[j].with(i, value)),
      );
    };
    const parts = { kind: 'correlation', values: correlation.flat(), shape: 'matrix', moved } as const;
    inputs.set('correlation', input('model.correlation', parts, true));
  }
  return inputs;
}

/** The elements that can move on their own: for a matrix, those below the diagonal. */
export function freeElements({ values, shape }: Input): number[] {
  const size = Math.sqrt(values.length);
  return [...values.keys()].filter((k) => shape !== 'matrix' || k % size < Math.floor(k / size));
}

export function shaped(
  { shape, values }: Input,
  at: (element: number) => number,
): number | number[] | number[][] {
  if (shape === 'number') return at(0);
  if (shape === 'list') return values.map((_, element) => at(element));
  const size = Math.sqrt(values.length);
  const indices = Array.from({ length: size }, (_, i) => i);
  return indices.map((i) => indices.map((j) => (i === j ? 0 : at(Math.max(i, j) * size + Math.min(i, j)))));
}
