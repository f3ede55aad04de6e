import { element, freshId } from '../dom.js';
import { READERS } from './values.js';

export interface FieldSpec {
  /** Its place in the job, such as `market.spot`. */
  readonly path: string;
  readonly label: string;
  /** The unit or the meaning. */
  readonly hint?: string;
  /** Default `number`, or `choice` with `options`. */
  readonly kind?: keyof typeof READERS | 'check' | 'file';
  readonly value?: string;
  /** What an empty field means. */
  readonly placeholder?: string;
  /** Labels by value. */
  readonly options?: Readonly<Record<string, string>>;
  readonly isWide?: boolean;
  /** Even when it is empty it goes into the job, so that the fault is found at this field. */
  readonly isRequired?: boolean;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
type Kind = NonNullable<FieldSpec['kind']>;

const INPUT_TYPES: Partial<Record<Kind, string>> = {
  number: 'text',
  date: 'date',
  check: 'checkbox',
  file: 'file',
};
const LITERAL = { autocomplete: 'off', autocapitalize: 'off', autocorrect: 'off', spellcheck: 'false' };
/** A name, a number, a quoted text or one character. */
const TOKEN = /^(?:[\p{L}\p{N}_.]+|"[^"\n]*"|.)/u;

function controlOf(kind: Kind, { options, placeholder = '' }: FieldSpec): Control {
  if (options)
    return element(
      'select',
      {},
      ...Object.entries(options).map(([value, label]) => element('option', { value }, label)),
    );
  const type = INPUT_TYPES[kind];
  return type
    ? element('input', { type, placeholder, ...LITERAL })
    : element('textarea', { rows: '1', placeholder, ...LITERAL });
}

/** A labelled control with a place for its fault. */
export class Field {
  readonly root: HTMLElement;
  readonly control: Control;
  readonly kind: Kind;
  readonly #fault = element('p', { class: 'fault', id: freshId() });
  /** A copy of a text area's text that lies beneath it. It gives the height, and carries the mark. */
  readonly #mirror: HTMLElement | undefined;
  #marked: [from: number, to: number] | undefined;

  constructor(readonly spec: FieldSpec) {
    const { path, label, hint = '', value, options, isWide } = spec;
    this.kind = spec.kind ?? (options ? 'choice' : 'number');
    const control = (this.control = controlOf(this.kind, spec));
    const remark = element('small', { id: freshId() }, hint);
    Object.assign(control, { id: freshId(), name: path });
    control.setAttribute('aria-describedby', `${this.#fault.id} ${remark.id}`);
    if (control instanceof HTMLTextAreaElement) this.#mirror = element('div', { 'aria-hidden': 'true' });
    this.root = element(
      'div',
      { class: `field ${this.kind}${isWide || this.#mirror ? ' wide' : ''}` },
      element('label', { for: control.id }, label),
      this.#mirror ? element('div', { class: 'editor' }, this.#mirror, control) : control,
      remark,
    );
    control.addEventListener('input', () => this.clear());
    if (value !== undefined) this.set(value);
  }

  /** The fault stands apart, so that it can be wider than its field. */
  get nodes(): HTMLElement[] {
    return [this.root, this.#fault];
  }

  /** Undefined if it is empty. */
  get value(): unknown {
    const { files, checked, value } = this.control as HTMLInputElement;
    if (this.kind === 'file') return files?.[0];
    if (this.kind === 'check') return checked || undefined;
    return value.trim() === '' && !this.spec.isRequired ? undefined : READERS[this.kind](value);
  }

  set(text: string): void {
    this.control.value = text;
    this.clear();
  }

  clear(): void {
    this.control.ariaInvalid = null;
    this.#fault.textContent = '';
    this.#marked = undefined;
    this.#mirror?.replaceChildren(`${this.control.value} `);
  }

  /** With a line and a column, marks the word that stands there. */
  refuse(message: string, line?: number, column?: number): void {
    this.control.ariaInvalid = 'true';
    this.#fault.textContent = `${this.#fault.textContent} ${message}`.trim();
    if (!this.#mirror || line === undefined || column === undefined) return;
    const text = `${this.control.value} `;
    const from = text.split('\n', line - 1).reduce((start, { length }) => start + length + 1, column - 1);
    const word = TOKEN.exec(text.slice(from))?.[0] ?? '';
    this.#marked = [from, from + word.length];
    this.#mirror.replaceChildren(
      text.slice(0, from),
      element('mark', {}, word),
      text.slice(from + word.length),
    );
  }

  focus(): void {
    this.control.focus();
    if (this.#marked) (this.control as HTMLTextAreaElement).setSelectionRange(...this.#marked);
  }
}
