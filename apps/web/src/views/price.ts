import type { PriceJob } from '@kolmo/jobs';
import { Desk, jobText } from '../desk.js';
import { button } from '../dom.js';
import { type Examples, offerExamples } from '../form/examples.js';
import type { Variants } from '../form/form.js';
import { EXPIRY, MARKET, MODEL, payoff } from '../form/job-fields.js';
import { nested } from '../form/values.js';

const PRODUCT: Variants = {
  path: 'product.type',
  label: 'Depends on',
  value: 'path',
  variants: {
    european: {
      label: 'The price at expiry',
      fields: [
        payoff('max(S - 100, 0)', 'a formula in S, which is a list if there are several spots'),
        EXPIRY,
      ],
    },
    path: {
      label: 'The path',
      fields: [
        payoff('max(average(S) - 100, 0)', 'may use average, highest, lowest and total over the fixings'),
        EXPIRY,
        { path: 'product.fixings', label: 'Fixings', hint: 'evenly spaced', value: '12' },
      ],
    },
  },
};

const GREEKS = { none: false, spot: ['delta', 'gamma'], all: true } as const;

const EXAMPLES: Examples = {
  'Asian call, own equations': {
    'model.type': 'custom',
    'method.paths': '100,000',
    greeks: 'none',
  },
  'Call, Black-Scholes': { 'product.type': 'european', greeks: 'all' },
  'Up-and-out call, Heston': {
    'model.type': 'heston',
    'product.payoff': 'highest(S) < 125 ? max(S - 100, 0) : 0',
    'method.paths': '100,000',
  },
  'Best of three assets': {
    'market.spot': '100, 100, 100',
    'model.volatility': '20%, 25%, 30%',
    'model.correlation': '0.4',
    'product.type': 'european',
    'product.payoff': 'max(max(S) - 100, 0)',
  },
};

/** After the last key, before what was typed is checked. */
const TYPING_MILLISECONDS = 500;

export function mount(root: HTMLElement): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const desk = new Desk(root, {
    title: 'Price by simulation',
    purpose: 'Type a model and a payoff, and watch the price converge.',
    action: 'Price',
    onRun: run,
  });
  const { form } = desk;
  const groups = [
    form.group('Product', PRODUCT),
    form.group('Market', ...MARKET),
    form.group('Dynamics', MODEL),
    form.group(
      'Simulation',
      { path: 'method.paths', label: 'Paths', value: '1,000,000' },
      { path: 'method.steps', label: 'Steps', hint: 'in all', placeholder: 'measured' },
      { path: 'method.seed', label: 'Seed', value: '1' },
      {
        path: 'greeks',
        label: 'Greeks',
        value: 'spot',
        options: { none: 'None', spot: 'Delta and gamma', all: 'All' },
        isWide: true,
      },
    ),
  ];
  const editor = form.group('Any job', {
    path: 'text',
    label: 'Job file',
    kind: 'json',
    hint: 'JSON, as kolmo price reads it',
  });
  editor.hidden = true;

  function job(): PriceJob {
    const { greeks, ...values } = form.values();
    const fields = { version: 1, 'method.type': 'monte-carlo', 'method.paths': 100_000, ...values };
    const { version, market, model, product, method } = nested(fields);
    return {
      version,
      market,
      model,
      product,
      method,
      greeks: GREEKS[greeks as keyof typeof GREEKS],
    } as PriceJob;
  }
  const typedText = (): string => form.field('text')!.control.value;

  function run(): void {
    clearTimeout(timer);
    void desk.run('price', editor.hidden ? job() : typedText());
  }

  async function check(): Promise<void> {
    if (desk.isRunning || !editor.hidden) return;
    const checked = job();
    const outcome = await desk.runner.run({ task: 'check', input: checked, width: 0 });
    if (outcome.type === 'cancelled' || !editor.hidden || jobText(checked) !== jobText(job())) return;
    desk.clearFaults();
    if (outcome.type === 'fault') desk.refuse(outcome.fault);
  }

  const toggle = button('Edit as a job file', () => setEditing(Boolean(editor.hidden)));
  function setEditing(isEditing: boolean): void {
    const text = isEditing ? jobText(job()) : '';
    desk.clearFaults();
    editor.hidden = !isEditing;
    for (const group of groups) group.hidden = isEditing;
    toggle.textContent = isEditing ? 'Back to the fields' : 'Edit as a job file';
    if (!isEditing) return;
    desk.fold(false);
    // Text that was edited is kept until the fields change.
    if (text !== converted) form.field('text')!.set((converted = text));
    form.field('text')!.focus();
  }
  let converted = '';

  form.root.addEventListener('input', ({ target }) => {
    if ((target as HTMLSelectElement).name === 'example') return setEditing(false);
    clearTimeout(timer);
    timer = setTimeout(check, TYPING_MILLISECONDS);
  });
  offerExamples(form, EXAMPLES, run);
  desk.files.append(toggle);
  desk.offerJob('price.json', 'kolmo price price.json', () => (editor.hidden ? jobText(job()) : typedText()));
  run();
}
