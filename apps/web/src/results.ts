import { element } from './dom.js';

/** What the axes and their titles take beside a plot. */
const AXES = 64;
const LEAST_WIDTH = 220;

/** Markup from @kolmo/jobs, which has escaped all text in it. */
export class Results {
  readonly root = element('div', { class: 'results' });
  #parts: readonly string[] = [];

  /** For a plot that fills the page. A hidden view has no width of its own to measure. */
  get plotWidth(): number {
    return Math.max((this.root.clientWidth || innerWidth / 2) - AXES, LEAST_WIDTH);
  }

  /** The first figures in words, for a screen reader. */
  get headline(): string {
    const tiles = [...this.root.querySelectorAll('.tiles div')];
    return tiles
      .map(({ childNodes }) => [...childNodes].map((node) => node.textContent).join(' '))
      .join('. ');
  }

  /** Parts that are as they were stay, with their focus and what was unfolded. */
  show(parts: readonly string[]): void {
    parts.forEach((part, k) => {
      const holder = this.root.children[k] ?? this.root.appendChild(element('div'));
      if (part === this.#parts[k]) return;
      holder.innerHTML = part;
      makeAccessible(holder);
    });
    while (this.root.children.length > parts.length) this.root.lastChild!.remove();
    this.#parts = parts;
  }
}

function makeAccessible(holder: Element): void {
  for (const figure of holder.querySelectorAll('figure')) {
    const title = figure.querySelector('h3')!.textContent;
    const chart = Object.assign(figure.querySelector('svg')!, { role: 'img', ariaLabel: `Chart: ${title}` });
    for (const marks of chart.children) marks.ariaHidden = 'true';
  }
  // A table that scrolls sideways must take the arrow keys.
  for (const table of holder.querySelectorAll('.scroll'))
    if (table.scrollWidth > table.clientWidth || table.closest('details'))
      Object.assign(table, {
        tabIndex: 0,
        role: 'group',
        ariaLabel: table.previousElementSibling?.textContent,
      });
}
