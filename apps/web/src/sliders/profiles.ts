// The value and its slope along one input, as lines light enough to redraw in every frame.
import { evenly, significant } from '@kolmo/jobs/parts';
import type { Named, Predictor } from '@kolmo/surrogates/predict';
import { element } from '../dom.js';

const POINTS = { fewest: 10, most: 48 };
/** The lines' share of a frame. A slow model gets fewer points, and a very slow one waits for the slider to rest. */
const MILLISECONDS = 4;
const REST_MILLISECONDS = 120;

interface Line {
  readonly root: HTMLElement;
  draw(heights: readonly number[], across: number, height: number): void;
}

function line(title: string, range: readonly number[]): Line {
  const plot = element('div', { class: 'plot' });
  plot.innerHTML =
    '<svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img"><path/><path class="point"/></svg>';
  plot.firstElementChild!.ariaLabel = `Chart: ${title}`;
  const [curve, point] = plot.querySelectorAll('path');
  const [top, bottom] = [element('small'), element('small')];
  const ends = element(
    'div',
    { class: 'across' },
    ...range.map((end) => element('small', {}, significant(end))),
  );
  // The scale only widens, so that the line moves and the axis stays.
  let [lowest, highest] = [Infinity, -Infinity];
  return {
    root: element(
      'div',
      { class: 'profile' },
      element('h3', {}, title),
      element('div', { class: 'up' }, top, bottom),
      plot,
      ends,
    ),
    draw(heights, across, height) {
      [lowest, highest] = [Math.min(lowest, ...heights), Math.max(highest, ...heights)];
      const at = (x: number, y: number): string => `${x},${(highest - y) / (highest - lowest || 1)}`;
      curve.setAttribute('d', `M${heights.map((y, k) => at(k / (heights.length - 1), y)).join('L')}`);
      point.setAttribute('d', `M${at(across, height)}h0`);
      [top.textContent, bottom.textContent] = [significant(highest, 3), significant(lowest, 2)];
    },
  };
}

export function profiles(
  model: Predictor,
  isPrice: boolean,
): { root: HTMLElement; draw(point: Named<string>): void } {
  const input = model.inputs.includes('spot') ? 'spot' : model.inputs[0];
  const [lowest, highest] = model.domain[input];
  const plots = [
    {
      title: `${isPrice ? 'Price' : 'Value'} against ${input}`,
      at: (point: Named<string>) => model.predict(point),
    },
    {
      title: `${isPrice && input === 'spot' ? 'Delta' : 'Slope'} against ${input}`,
      at: (point: Named<string>) => model.gradient(point)[input],
    },
  ]
    .slice(0, model.derivativeOrder + 1)
    .map(({ title, at }) => ({ at, ...line(title, [lowest, highest]) }));
  /** How many points fit in the lines' share of a frame. */
  let affordable = POINTS.most;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function drawNow(point: Named<string>): void {
    const start = performance.now();
    const count = Math.min(Math.max(affordable, POINTS.fewest), POINTS.most);
    const points = evenly([lowest, highest], count).map((x) => ({ ...point, [input]: x }));
    for (const { at, draw } of plots)
      draw(points.map(at), (point[input] - lowest) / (highest - lowest), at(point));
    affordable = Math.floor((count * MILLISECONDS) / (performance.now() - start));
  }

  return {
    root: element('div', { class: 'profiles' }, ...plots.map(({ root }) => root)),
    draw(point) {
      clearTimeout(timer);
      if (affordable >= POINTS.fewest) drawNow(point);
      else timer = setTimeout(drawNow, REST_MILLISECONDS, point);
    },
  };
}
