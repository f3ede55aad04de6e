import { element } from '../dom.js';

/** A button that opens a file. A file dropped anywhere on `view` counts too. */
export function dropZone(
  view: HTMLElement,
  label: string,
  hint: string,
  onFile: (file: File) => void,
): HTMLElement {
  const input = element('input', { type: 'file', class: 'unseen' });
  const zone = element(
    'label',
    { class: 'drop wide' },
    input,
    element('strong', {}, label),
    element('small', {}, hint),
  );
  input.addEventListener('input', (event) => event.stopPropagation());
  input.addEventListener('change', () => {
    const [file] = input.files!;
    // The same file may be chosen again once it is mended.
    input.value = '';
    if (file) onFile(file);
  });
  view.addEventListener('dragover', () => zone.classList.add('over'));
  view.addEventListener('dragleave', () => zone.classList.remove('over'));
  view.addEventListener('drop', ({ dataTransfer }) => {
    zone.classList.remove('over');
    if (dataTransfer?.files[0]) onFile(dataTransfer.files[0]);
  });
  return zone;
}
