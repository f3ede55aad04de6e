import { MODEL_LIMITS } from '@kolmo/io/model-file';
import { describeModel, sections, textOf } from '@kolmo/jobs/parts';
import { hasSeveralOutputs, loadPredictor } from '@kolmo/surrogates/predict';
import { Desk, jobText } from '../desk.js';
import { button, download, element } from '../dom.js';
import { bytesOf } from '../file-bytes.js';
import { dropZone } from '../form/drop-zone.js';
import { type Examples, offerExamples } from '../form/examples.js';
import type { Variants } from '../form/form.js';
import { EXPIRY, MARKET, MODEL } from '../form/job-fields.js';
import { nested, rangeIn } from '../form/values.js';
import { sliders } from '../sliders/sliders.js';

const LEARNER: Variants = {
  path: 'learner.type',
  label: 'Learner',
  value: 'chebyshev',
  variants: {
    chebyshev: {
      label: 'Chebyshev interpolation',
      fields: [{ path: 'learner.nodes', label: 'Nodes', hint: 'for each range', value: '15' }],
    },
    auto: {
      label: 'The best for a target error',
      fields: [{ path: 'learner.targetError', label: 'Target error', hint: 'in currency', value: '0.001' }],
    },
  },
};

const RANGES = { 'market.spot': '80 to 120', 'product.expiry': '0.25 to 2' };

const EXAMPLES: Examples = {
  'Call, Heston': { ...RANGES, 'model.type': 'heston', 'model.v0': '0.02 to 0.09' },
  'Call, Black-Scholes': { ...RANGES, 'model.volatility': '15% to 45%' },
  'Call, Heston, four inputs': {
    ...RANGES,
    'model.type': 'heston',
    'model.v0': '0.02 to 0.09',
    'market.rate': '0 to 6%',
    'learner.type': 'auto',
    'learner.targetError': '0.005',
  },
  'American put, Black-Scholes': {
    ...RANGES,
    'product.type': 'american',
    'product.right': 'put',
    'model.volatility': '25% to 45%',
  },
};

/** A range becomes an input of the surrogate, and its middle stands in the job. */
function jobOf(values: Record<string, unknown>): object {
  const domain = new Map<string, readonly number[]>();
  const { learner, ...trade } = nested(values);
  const job = JSON.parse(JSON.stringify(trade), (name, value: unknown) => {
    const range = rangeIn(value);
    if (range) domain.set(name, range);
    return range ? (range[0] + range[1]) / 2 : value;
  }) as object;
  return { version: 1, ...job, learner, domain: domain.size > 0 ? Object.fromEntries(domain) : undefined };
}

export function mount(root: HTMLElement): void {
  let saved: Uint8Array | undefined;
  const desk = new Desk(root, {
    title: 'A learned pricer',
    purpose: 'Train a surrogate or open one, then move its inputs and watch the price and Greeks follow.',
    action: 'Train',
    onRun: () => void train(),
  });
  const { form } = desk;
  const live = element('div', { class: 'live' });
  const save = button('Download model', () => download('pricer.kolmo', saved as BlobPart));
  desk.results.root.before(live);

  function clear(): void {
    live.replaceChildren();
    save.disabled = true;
  }

  async function train(): Promise<void> {
    clear();
    const outcome = await desk.run('train', jobOf(form.values()));
    if (outcome.type !== 'done') return;
    [saved, save.disabled] = [outcome.result, false];
    live.append(sliders(loadPredictor(saved)));
  }

  async function open(file: File): Promise<void> {
    desk.reset('');
    desk.results.show([]);
    clear();
    try {
      const bytes = await bytesOf(file, MODEL_LIMITS.bytes);
      if (hasSeveralOutputs(bytes, file.name))
        throw new Error(
          `${file.name} has several outputs, and the sliders take one. Use kolmo surrogate predict.`,
        );
      const model = loadPredictor(bytes, { name: file.name });
      live.replaceChildren(sliders(model));
      const parts = describeModel(model);
      desk.results.show([textOf(sections(...parts))]);
      desk.say(`From ${file.name}, not from the fields. ${parts.at(-1)!.title}.`);
    } catch (error) {
      desk.refuse({ message: (error as Error).message });
    }
    desk.reveal();
  }

  const ranges = element(
    'small',
    { class: 'wide' },
    'A range, such as “80 to 120”, in place of a number becomes a slider.',
  );
  form.group('Market', ranges, ...MARKET);
  form.group(
    'Product',
    {
      path: 'product.type',
      label: 'Style',
      value: 'european',
      options: { european: 'European', american: 'American', asian: 'Asian' },
    },
    { path: 'product.right', label: 'Right', value: 'call', options: { call: 'Call', put: 'Put' } },
    { path: 'product.strike', label: 'Strike', hint: 'in currency', value: '100' },
    EXPIRY,
  );
  form.group('Dynamics', MODEL);
  form.group('Learning', LEARNER);
  offerExamples(form, EXAMPLES, () => void train());
  form.root.prepend(
    dropZone(root, 'Open a model file, or drop it here', 'from kolmo learn or kolmo surrogate train', open),
  );
  desk.files.append(save);
  desk.offerJob('surrogate.json', 'kolmo surrogate train surrogate.json --out pricer.kolmo', () =>
    jobText(jobOf(form.values())),
  );
  void train();
}
