import exampleText from '#examples/chain.csv?raw';
import { Desk } from '../desk.js';
import { button, download, element } from '../dom.js';
import { dropZone } from '../form/drop-zone.js';
import type { FieldSpec } from '../form/field.js';
import { nested } from '../form/values.js';

const EXAMPLE = new File([exampleText], 'example-chain.csv');

/** By the command line's flag, which is what messages ask for. */
const MARKET: Readonly<Record<string, FieldSpec>> = {
  spot: { path: 'spot', label: 'Spot', hint: 'in currency' },
  rate: { path: 'rate', label: 'Rate', hint: 'continuous, as 3%' },
  'dividend-yield': { path: 'dividendYield', label: 'Yield', hint: 'continuous, as 1%' },
  date: { path: 'date', label: 'Quote date', kind: 'date' },
  expiry: { path: 'expiry', label: 'Expiry', kind: 'date' },
  right: {
    path: 'right',
    label: 'Right',
    options: { '': 'As in the file', call: 'Calls', put: 'Puts' },
    isWide: true,
  },
  curve: {
    path: 'curve',
    label: 'Zero curve',
    kind: 'file',
    hint: 'a table of rates, in place of one rate',
    isWide: true,
  },
};
const FLAG = new RegExp(`--(${Object.keys(MARKET).join('|')})\\b(?: FILE)?`, 'g');
const reword = (text: string): string => text.replace(FLAG, (_, flag: string) => `“${MARKET[flag].label}”`);

const METHODS = {
  'local-volatility': 'Local volatility, free of arbitrage',
  svi: 'SVI',
  ssvi: 'SSVI',
  fengler: 'Fengler’s splines',
  'gaussian-process': 'Gaussian process',
};

export function mount(root: HTMLElement): void {
  let file = EXAMPLE;
  let saved: Uint8Array | undefined;
  const desk = new Desk(root, {
    title: 'Smiles and arbitrage',
    purpose: 'Fit a volatility surface to an option chain, and see which quotes it cannot use.',
    action: 'Fit',
    onRun: () => void fit(),
    reword,
  });
  const { form } = desk;
  const save = button('Download surface', () => download('surface.kolmo', saved as BlobPart));
  const name = element('p', { class: 'file-name' }, file.name);

  async function fit(): Promise<void> {
    save.disabled = true;
    const { fit: settings, ...market } = nested(form.values());
    const outcome = await desk.run('surface', { file, market, fit: settings as object });
    if (outcome.type === 'done') [saved, save.disabled] = [outcome.result, false];
    if (outcome.type === 'fault') askFor(outcome.fault.message);
  }

  /** One message lists all that a file leaves out, a line for each. */
  function askFor(message: string): void {
    const requests = message.split('\n').filter((line) => line.startsWith('- ') && line.match(FLAG));
    if (requests.length === 0) return;
    form.clear();
    desk.fold(false);
    for (const line of requests) {
      const [[, flag]] = line.matchAll(FLAG);
      form.field(MARKET[flag].path)!.refuse(`Give ${reword(line.slice(2))}.`);
    }
  }

  function open(chosen: File): void {
    // What was typed for one file would silently replace the next one's own spot or date.
    if (chosen === EXAMPLE || (file !== EXAMPLE && chosen.name !== file.name))
      for (const { path } of Object.values(MARKET)) form.field(path)!.set('');
    file = chosen;
    name.textContent = file.name;
    form.root.requestSubmit();
  }

  form.group(
    'Option chain',
    dropZone(
      root,
      'Choose a chain, or drop it here',
      'CSV, xlsx or Parquet, with prices or volatilities',
      open,
    ),
    element(
      'div',
      { class: 'wide chosen' },
      name,
      button('Use the example', () => open(EXAMPLE)),
    ),
  );
  form.group('What the file does not say', ...Object.values(MARKET));
  form.group(
    'Fit',
    { path: 'fit.method', label: 'Method', options: METHODS, isWide: true },
    { path: 'fit.american', label: 'The options are American', kind: 'check', isWide: true },
  );
  desk.files.append(
    save,
    element('small', {}, 'On the command line: ', element('code', {}, 'kolmo surface CHAIN')),
  );
  void fit();
}
