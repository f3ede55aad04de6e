// A surrogate's inputs as sliders. Prediction is quick enough for the page's own thread, which saves a round trip a frame.
import { duration, pointFacts, productOf, significant, textOf, tiles } from '@kolmo/jobs/parts';
import type { Predictor } from '@kolmo/surrogates/predict';
import { element } from '../dom.js';
import { Field } from '../form/field.js';
import { profiles } from './profiles.js';

/** A slider moves in round steps, at least this many. */
const STEPS = 200;

function slider(name: string, [lowest, highest]: readonly number[]): { root: HTMLElement; field: Field } {
  const step = 10 ** Math.floor(Math.log10((highest - lowest) / STEPS));
  const rounded = (value: number): string =>
    String(Math.min(Math.max(Number(significant(Math.round(value / step) * step, 14)), lowest), highest));
  const value = rounded((lowest + highest) / 2);
  const field = new Field({ path: name, label: name, value });
  const track = element('input', {
    type: 'range',
    min: `${lowest}`,
    max: `${highest}`,
    step: 'any',
    value,
    'aria-label': name,
  });
  track.addEventListener('input', () => field.set((track.ariaValueText = rounded(track.valueAsNumber))));
  field.control.addEventListener('input', () => {
    if (typeof field.value === 'number') track.value = track.ariaValueText = String(field.value);
  });
  const ends = [lowest, highest].map((end) => element('small', {}, significant(end)));
  return {
    root: element('div', { class: 'slider' }, field.root, element('div', { class: 'track' }, track, ...ends)),
    field,
  };
}

export function sliders(model: Predictor): HTMLElement {
  const inputs = model.inputs.map((name) => slider(name, model.domain[name]));
  const figures = element('div');
  const refusal = element('p', { class: 'alert', role: 'alert' });
  const timing = element('small', { class: 'timing' });
  const spoken = element('p', { class: 'unseen', role: 'status' });
  const curves = profiles(model, productOf(model) !== undefined);
  const controls = element(
    'div',
    { role: 'group', 'aria-label': 'Inputs of the surrogate' },
    ...inputs.map(({ root }) => root),
  );
  const root = element('div', {}, figures, controls, refusal, curves.root, timing, spoken);
  let facts: ReturnType<typeof pointFacts> = [];
  let frame = 0;

  function update(): void {
    const start = performance.now();
    const point = Object.fromEntries(inputs.map(({ field }) => [field.spec.path, field.value as number]));
    try {
      facts = pointFacts(model, point);
      curves.draw(point);
      refusal.textContent = '';
    } catch (error) {
      // The tiles stay, so that the sliders do not move.
      facts = facts.map(([label, , remark]) => [label, '–', remark]);
      refusal.textContent = (error as Error).message;
    }
    curves.root.hidden = refusal.textContent !== '';
    figures.innerHTML = textOf(tiles(facts));
    // Asking for a size makes the browser lay the page out now, so the time includes that.
    root.getBoundingClientRect();
    timing.textContent = `Computed and laid out in ${duration(Math.max(performance.now() - start, 0.1) / 1000)}.`;
  }

  controls.addEventListener('input', () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(update);
  });
  controls.addEventListener('change', () =>
    requestAnimationFrame(
      () =>
        (spoken.textContent = facts
          .slice(0, 3)
          .map(([label, value]) => `${label} ${value}`)
          .join(', ')),
    ),
  );
  update();
  return root;
}
