// What every view has: a form, buttons to run and cancel, progress, and results.
import { duration } from '@kolmo/jobs/parts';
import { button, download, element, freshId } from './dom.js';
import { Form } from './form/form.js';
import { Results } from './results.js';
import { type Outcome, Runner } from './runner.js';
import type { Fault, InputOf, TaskName } from './tasks/protocol.js';

export interface DeskSettings {
  readonly title: string;
  readonly purpose: string;
  /** On the button that runs. */
  readonly action: string;
  readonly onRun: () => void;
  /** Applied to all that a task says. */
  readonly reword?: (text: string) => string;
}

export class Desk {
  readonly form = new Form();
  readonly results = new Results();
  readonly runner = new Runner();
  /** Beneath the form, for downloads. */
  readonly files = element('div', { class: 'files' });
  readonly #status = element('p', { role: 'status' });
  readonly #stage = element('span', { class: 'stage' });
  readonly #progress = element('progress', { 'aria-label': 'Progress', hidden: '' });
  readonly #alert = element('p', { role: 'alert', class: 'alert' });
  readonly #cancel = button('Cancel', () => this.cancel());
  /** On a phone the form starts folded, so that the results are in sight. */
  readonly #unfold = button('All inputs', () => this.fold(this.#unfold.ariaExpanded === 'true'));
  readonly #output: HTMLElement;
  readonly #reword: (text: string) => string;
  #runs = 0;
  /** Whether the user started the run, so that it may move the focus and the page. */
  #isAsked = false;
  #isEdited = false;

  constructor(root: HTMLElement, { title, purpose, action, onRun, reword = String }: DeskSettings) {
    this.#reword = reword;
    this.form.root.id = freshId();
    const submit = element('button', { class: 'primary', form: this.form.root.id }, action);
    const actions = element('div', { class: 'actions' }, submit, this.#cancel, this.#unfold);
    this.#unfold.className = 'unfold';
    this.fold(true);
    const state = element('div', { class: 'state' }, this.#status, this.#stage, this.#progress);
    this.#output = element('div', { class: 'output' }, state, this.#alert, this.results.root);
    root.append(
      element('div', { class: 'heading' }, element('h2', {}, title), element('p', {}, purpose)),
      element('div', { class: 'inputs' }, this.form.root, actions, this.files),
      this.#output,
    );
    this.form.root.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#isAsked = true;
      onRun();
    });
    this.form.root.addEventListener('input', () => this.#noteEdit());
    addEventListener('keydown', ({ key }) => key === 'Escape' && !root.hidden && this.cancel());
    this.#setRunning(false);
  }

  get isRunning(): boolean {
    return !this.#progress.hidden;
  }

  cancel(): void {
    this.runner.cancel();
  }

  /** Offers the job for the command line. */
  offerJob(name: string, command: string, textOf: () => string): void {
    const hint = element('small', {}, 'Run it with ', element('code', {}, command));
    this.files.append(
      button('Download job file', () => download(name, textOf())),
      hint,
    );
  }

  async run<Name extends TaskName>(task: Name, input: InputOf<Name>): Promise<Outcome<Name>> {
    const isAsked = this.#isAsked;
    this.reset('Working…');
    const [run, start] = [this.#runs, performance.now()];
    let hasShown = false;
    this.#setRunning(true);
    if (isAsked) this.reveal();
    const outcome = await this.runner.run({ task, input, width: this.results.plotWidth }, (update) => {
      if (update.type === 'progress') return this.#showProgress(update.stage, update.fraction);
      this.results.show(update.parts.map(this.#reword));
      this.#output.classList.remove('stale');
      if (isAsked && !hasShown) this.reveal();
      hasShown = true;
    });
    if (run !== this.#runs) return { type: 'cancelled' };
    this.#setRunning(false);
    if (outcome.type === 'fault' || !hasShown) this.results.show([]);
    if (outcome.type === 'fault') this.refuse(outcome.fault, isAsked);
    else if (outcome.type === 'cancelled')
      this.say(hasShown ? 'Cancelled. These results are incomplete.' : 'Cancelled.');
    else if (this.#isEdited) this.#noteEdit();
    else this.say(`Done in ${duration((performance.now() - start) / 1000)}.`, this.results.headline);
    return outcome;
  }

  /** Stops any work, and takes away the faults. */
  reset(status: string): void {
    this.#runs++;
    this.runner.cancel();
    this.#setRunning(false);
    this.#isAsked = this.#isEdited = false;
    this.clearFaults();
    this.say(status);
  }

  clearFaults(): void {
    this.form.clear();
    this.#alert.textContent = '';
  }

  refuse(fault: Fault, movesFocus = false): void {
    const { fields, message } = this.form.refuse({ ...fault, message: this.#reword(fault.message) });
    if (!this.results.root.hasChildNodes()) this.say('');
    this.#alert.textContent = message;
    if (fields.length > 0) this.fold(false);
    if (!movesFocus) return;
    if (fields.length > 0) fields[0].focus();
    else this.reveal();
  }

  /** `unseen` is only read aloud. */
  say(text: string, unseen = ''): void {
    this.#status.replaceChildren(text, element('span', { class: 'unseen' }, ` ${unseen}`));
  }

  /** On a phone the results lie below the form, and the buttons between them should stay in sight. */
  reveal(): void {
    const { top } = this.#output.getBoundingClientRect();
    if (top < 0) this.#output.scrollIntoView();
    else if (top > innerHeight / 2) scrollBy(0, this.form.root.getBoundingClientRect().bottom);
  }

  fold(isFolded: boolean): void {
    this.#unfold.ariaExpanded = String(!isFolded);
  }

  #noteEdit(): void {
    this.#isEdited = true;
    const text = 'The inputs have changed since these results.';
    if (!this.isRunning && this.results.root.hasChildNodes() && !this.#status.textContent.startsWith(text))
      this.say(text);
  }

  #showProgress(stage: string, fraction: number): void {
    this.#stage.textContent = stage;
    if (fraction > 0) this.#progress.value = fraction;
    else this.#progress.removeAttribute('value');
  }

  #setRunning(isRunning: boolean): void {
    this.#progress.hidden = !isRunning;
    this.#showProgress('', 0);
    // A disabled button would drop the focus.
    this.#cancel.ariaDisabled = String(!isRunning);
    this.#output.classList.toggle('stale', isRunning);
    this.results.root.ariaBusy = String(isRunning);
  }
}

export const jobText = (job: object): string => `${JSON.stringify(job, undefined, 2)}\n`;
