// Shows the view that the address names. A view loads when it is first opened, and keeps its state after that.
import { element } from './dom.js';

const VIEWS = new Map<string, () => Promise<{ mount(root: HTMLElement): void }>>([
  ['#chain', () => import('./views/chain.js')],
  ['#price', () => import('./views/price.js')],
  ['#surrogate', () => import('./views/surrogate.js')],
  ['#exercise', () => import('./views/exercise.js')],
]);

const opened = new Map<string, HTMLElement>();

function open(name: string): void {
  const root = element('section', { class: 'view', 'data-view': name.slice(1) });
  opened.set(name, root);
  document.querySelector('main')!.append(root);
  VIEWS.get(name)!().then(
    ({ mount }) => mount(root),
    () =>
      root.append(
        element('p', { role: 'alert' }, 'This view did not load. Check the connection and reload the page.'),
      ),
  );
}

function route(): void {
  const current = VIEWS.has(location.hash) ? location.hash : '#chain';
  if (!opened.has(current)) open(current);
  for (const [name, root] of opened) root.hidden = name !== current;
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
    link.ariaCurrent = link.hash === current ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Kolmo workbench`;
  }
}

addEventListener('hashchange', route);
// A file dropped where no view takes it would replace the page, and all that was typed.
for (const type of ['dragover', 'drop'] as const)
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
route();
