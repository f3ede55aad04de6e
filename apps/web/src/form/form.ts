import { type Child, element } from '../dom.js';
import type { Fault } from '../tasks/protocol.js';
import { Field, type FieldSpec } from './field.js';

/** A choice, each of whose options has fields of its own. */
export interface Variants extends Omit<FieldSpec, 'options'> {
  readonly variants: Readonly<
    Record<string, { readonly label: string; readonly fields: readonly FieldSpec[] }>
  >;
}

/** The heading of a formula's or a file's fault, and the caret beneath it. The mark takes their place. */
const PLACE = /^\S+, line \d+, column \d+: |\n {2}.*\n +\^$/g;

const NOT_NAMED = 'Write each parameter once, as name = value, with commas between them.';

/** Fields by their place in a job. Those that are hidden keep their text, and do not count. */
export class Form {
  readonly root = element('form', { novalidate: '' });
  readonly #fields: Field[] = [];

  constructor() {
    this.root.addEventListener('keydown', (event) => {
      const field = this.#fields.find(({ control }) => control === event.target);
      const isLine = field?.kind === 'formula' || field?.kind === 'named';
      if (event.key !== 'Enter' || event.isComposing) return;
      if (!(event.ctrlKey || event.metaKey || (isLine && !event.shiftKey))) return;
      event.preventDefault();
      this.root.requestSubmit();
    });
  }

  get fields(): Field[] {
    return this.#fields.filter(({ root }) => !root.closest('form [hidden]'));
  }

  field(path: string): Field | undefined {
    return this.fields.find(({ spec }) => spec.path === path);
  }

  /** Adds a titled group of fields. */
  group(title: string, ...specs: readonly (FieldSpec | Variants | HTMLElement)[]): HTMLElement {
    const children = specs.flatMap((spec): Child | Child[] =>
      spec instanceof HTMLElement ? spec : 'variants' in spec ? this.#variants(spec) : this.#add(spec).nodes,
    );
    const legend = element('legend', {}, title);
    return this.root.appendChild(
      element('fieldset', {}, legend, element('div', { class: 'fields' }, ...children)),
    );
  }

  /** By path, without the empty ones. */
  values(): Record<string, unknown> {
    const entries = this.fields.map(({ spec, value }) => [spec.path, value] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** A choice must come before the fields that it shows. Fields that are not named take their first text. */
  fill(texts: Readonly<Record<string, string>>): void {
    for (const field of this.#fields) {
      const isShown = this.fields.includes(field);
      field.set((isShown ? texts[field.spec.path] : undefined) ?? field.spec.value ?? '');
      if (field.kind === 'choice') field.control.dispatchEvent(new Event('change'));
    }
  }

  clear(): void {
    for (const field of this.#fields) field.clear();
  }

  /** Shows each line of a fault at the field that it is about. Returns those, and the message with their labels. */
  refuse({ message, field: path = '', line, column }: Fault): { fields: Field[]; message: string } {
    const first = this.fields.find(({ kind }) => kind === 'json') ?? this.#owner(path);
    if (first && (line !== undefined || first.kind === 'json')) {
      const problem = message.replace(PLACE, '');
      const place = line === undefined ? '' : `, line ${line}, column ${column}`;
      first.refuse(problem, line, column);
      return { fields: [first], message: `${first.spec.label}${place}: ${problem}` };
    }
    if (first?.kind === 'named' && typeof first.value === 'string') message = NOT_NAMED;
    const lines = message.split('\n').map((sentence, k) => {
      const [named] = sentence.split(' ', 1);
      const field = k === 0 ? first : this.#owner(named);
      const rest = sentence.slice(named.length).replace('needs market.date', 'needs a valuation date');
      const text = (named === field?.spec.path ? field.spec.label : named) + rest;
      field?.refuse(text);
      return { field, text };
    });
    return {
      fields: lines.flatMap(({ field }) => field ?? []),
      message: lines.map(({ text }) => text).join('\n'),
    };
  }

  /** The field that holds `path`, or an entry of which does. */
  #owner(path: string): Field | undefined {
    return this.fields.find(({ spec }) =>
      [spec.path, `domain.${spec.path.split('.').at(-1)}`].some(
        (own) => path === own || path.startsWith(`${own}.`) || path.startsWith(`${own}[`),
      ),
    );
  }

  #add(spec: FieldSpec): Field {
    const field = new Field(spec);
    this.#fields.push(field);
    return field;
  }

  #variants({ variants, ...spec }: Variants): Child[] {
    const options = Object.fromEntries(Object.entries(variants).map(([value, { label }]) => [value, label]));
    const { nodes, control } = this.#add({ ...spec, options, isWide: true });
    const groups = Object.entries(variants).map(([value, { fields }]) =>
      element(
        'div',
        { class: 'variant', 'data-value': value },
        ...fields.flatMap((each) => this.#add(each).nodes),
      ),
    );
    const showChosen = (): void => {
      for (const group of groups) group.hidden = group.dataset.value !== control.value;
    };
    control.addEventListener('change', showChosen);
    showChosen();
    return [...nodes, ...groups];
  }
}
