import { Field } from './field.js';
import type { Form } from './form.js';

/** By title, the texts that differ from the fields' own. */
export type Examples = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** A choice of examples at the top of a form, with the first filled in. */
export function offerExamples(form: Form, examples: Examples, onFilled: () => void): void {
  const options = Object.fromEntries(Object.keys(examples).map((title) => [title, title]));
  const { root, control } = new Field({
    path: 'example',
    label: 'Start from an example',
    options,
    isWide: true,
  });
  form.root.prepend(root);
  form.fill(examples[control.value]);
  control.addEventListener('change', () => {
    form.fill(examples[control.value]);
    onFilled();
  });
}
