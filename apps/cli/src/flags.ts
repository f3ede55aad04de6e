import { type Command, InvalidArgumentError, Option } from 'commander';

const DEVICES = ['auto', 'js', 'wasm', 'native', 'cuda'] as const;

export interface CommonFlags {
  readonly json?: boolean;
  readonly report?: string;
  readonly plots?: string;
  readonly device: (typeof DEVICES)[number];
  readonly threads?: number;
  readonly seed?: number;
  /** Only for the commands that can use one. */
  readonly cluster?: string;
}

export interface TableFlags extends CommonFlags {
  readonly sheet?: string;
}

export interface ChainFlags extends TableFlags {
  readonly spot?: number;
  readonly date?: string;
  readonly expiry?: string;
  readonly rate?: number;
  readonly curve?: string;
  readonly dividendYield?: number;
  readonly right?: 'call' | 'put';
}

/** What the flags say of a file of quotes, but for the curve, which is a file to read. */
export function marketFlags(flags: ChainFlags): Omit<ChainFlags, keyof CommonFlags | 'curve'> {
  const { spot, date, expiry, rate, dividendYield, right, sheet } = flags;
  return { spot, date, expiry, rate, dividendYield, right, sheet };
}

const DECIMAL = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d+))?(%?)$/i;

/** `1.5%` is 0.015. */
export function decimal(text: string): number {
  const [, digits, exponent = '0', percent] = DECIMAL.exec(text.trim()) ?? [];
  const value = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  if (Number.isFinite(value)) return value;
  throw new InvalidArgumentError(
    'It must be a number with a decimal point and no separators, such as 1234.5.',
  );
}

function whole(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** A flag that follows a forgotten file name would otherwise be taken for it. */
export function fileName(text: string): string {
  if (text !== '' && !text.startsWith('--')) return text;
  throw new InvalidArgumentError('It must be a file name.');
}

export const names = (text: string): string[] =>
  text
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);

/** Adds `name=value` to the earlier ones. The value is a number, other JSON, or else text. */
export function setting(text: string, earlier: object = {}): object {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  if (!name) throw new InvalidArgumentError('It must be a name and a value, such as degree=3.');
  try {
    return { ...earlier, [name]: DECIMAL.test(value) ? decimal(value) : JSON.parse(value) };
  } catch {
    return { ...earlier, [name]: value };
  }
}

export function addCommonFlags(command: Command): Command {
  return command
    .option('--json', 'print one JSON object and nothing else')
    .option('--report <file>', 'write a self-contained HTML page with plots', fileName)
    .option('--plots <folder>', "write each of that page's plots as SVG", fileName)
    .addOption(new Option('--device <name>', 'where to compute').choices(DEVICES).default('auto'))
    .option('--threads <n>', 'threads to use (default: all cores)', whole(1, 1024))
    .option(
      '--seed <n>',
      "seed of all random numbers (default: the job's, or 1)",
      whole(0, Number.MAX_SAFE_INTEGER),
    );
}

export const sheetOption = (): Option => new Option('--sheet <name>', 'sheet to read from an xlsx workbook');

export function addChainFlags(command: Command): Command {
  return command
    .addOption(sheetOption())
    .optionsGroup('What the file does not say:')
    .option('--spot <price>', 'price of the underlying', decimal)
    .option('--date <yyyy-mm-dd>', 'day of the quotes, or the day to pick from several')
    .option('--expiry <yyyy-mm-dd>', 'expiry of all the quotes')
    .option('--rate <rate>', 'continuous interest rate, as 0.02 or 2%', decimal)
    .option('--curve <file>', 'table of zero rates or discount factors', fileName)
    .option('--dividend-yield <yield>', 'continuous dividend yield, as 0.015 or 1.5%', decimal)
    .addOption(new Option('--right <right>', 'right of quotes that name none').choices(['call', 'put']));
}
