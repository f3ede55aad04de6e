// What training gives, from a table or a pricing job alike.
import { runtimeOf, type Device, type Runtime } from '@kolmo/kernel';
import { LEARNERS } from '@kolmo/surrogates';
import type {
  Diagnostics,
  Domain,
  FitOptions,
  Learner,
  MultiSurrogate,
  MultiValidation,
} from '@kolmo/surrogates';
import type { Sample, Search, Surrogate, Validation } from '@kolmo/surrogates';
import { learnerName } from '../learner-name.js';
import type { JobOptions } from '../options.js';
import { percent } from '../summary/format.js';
import type { ColumnChoice } from './columns.js';

export interface TrainSettings extends ColumnChoice {
  /** A name in `LEARNERS`. Default `auto`. */
  readonly learner?: string | undefined;
  /** The learner's own, such as `{ degree: 3 }`. */
  readonly settings?: object | undefined;
  /** Of a table's rows. Default 0.2. */
  readonly heldOutShare?: number | undefined;
  /** With several targets, the number of their principal components to fit in their place. */
  readonly components?: number | undefined;
}

export interface TrainResult {
  /** With `auto`, the one that it picked. */
  readonly learner: string;
  readonly target: string;
  /** The targets, if there are several. */
  readonly outputs?: readonly string[] | undefined;
  /** What a job prices. */
  readonly product?: { readonly type: string } | undefined;
  readonly inputs: readonly string[];
  readonly domain: Domain;
  /** `dates` names the column whose latest rows were held out. Without it they were drawn by the seed. */
  readonly split: {
    readonly training: number;
    readonly heldOut: number;
    readonly dates?: string | undefined;
  };
  /** Absent if no row was held out. */
  readonly validation: Validation | MultiValidation | undefined;
  /** What `auto` tried, and whether it met its target. */
  readonly search: Search | undefined;
  readonly diagnostics: Omit<Diagnostics, 'histograms' | 'warnings' | 'search'>;
  /** Rows that were left out. `row` counts from 0 and `line`, in the file, from 1. */
  readonly rejected: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  readonly seed: number;
  /** Where the heaviest kernel ran, or plain JavaScript if the fit had none. */
  readonly runtime: Runtime;
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  readonly surrogate: Surrogate | MultiSurrogate;
  /** Labelled points that the fit did not see, to plot. With several targets, the labels are the worst one's. */
  heldOut(): Promise<Sample | undefined>;
}

/** Below this R², a fit explains too little to pass without remark. */
const POOR_FIT = 0.5;

export function learnerNamed(
  given = 'auto',
  settings?: object,
  learners = LEARNERS,
): { name: string; learner: Learner } {
  const name = learnerName(given, Object.keys(learners), 'learner');
  return { name, learner: learners[name](settings) };
}

const STAGES = { training: 'Pricing', fitting: 'Fitting', validation: 'Validating' };
/** These kinds of model are fitted without a kernel. */
const PLAIN_KINDS = ['boosting', 'forest', 'nearest-neighbours', 'kernel-regression'];

/** A job's options as a fit takes them, watched for the device that gets the most work. */
export class Fitting {
  readonly options: FitOptions & Pick<JobOptions, 'device'> & { readonly seed: number };
  #heaviest: { work: number; device: Device } | undefined;

  /** A fit's many small steps stay on this machine: only prices go to the executor. */
  constructor({ seed = 1, onProgress, device, executor: _, ...rest }: JobOptions) {
    this.options = {
      ...rest,
      seed,
      device:
        typeof device === 'function'
          ? (work, codeSize) => {
              const chosen = device(work, codeSize);
              if (work > (this.#heaviest?.work ?? -1)) this.#heaviest = { work, device: chosen };
              return chosen;
            }
          : device,
      onProgress:
        onProgress &&
        (({ stage, done, total }) => onProgress({ stage: STAGES[stage], fraction: done / total })),
    };
  }

  runtime(usesKernels: boolean): Runtime {
    const given = this.options.device;
    const device =
      typeof given === 'function' ? (this.#heaviest?.device ?? 'js') : usesKernels ? given : 'js';
    return runtimeOf({ device });
  }
}

type Own = Pick<TrainResult, 'target' | 'product' | 'rejected' | 'notes' | 'warnings' | 'heldOut'> & {
  readonly learner: string;
  readonly split: Omit<TrainResult['split'], 'heldOut'>;
};

export function resultOf(surrogate: Surrogate | MultiSurrogate, fitting: Fitting, own: Own): TrainResult {
  const { histograms: _, warnings = [], search, ...diagnostics } = surrogate.diagnostics;
  const { validation, inputs, domain, seed } = surrogate;
  const isSeveral = 'outputs' in surrogate;
  const parts = isSeveral ? surrogate.parts : [surrogate];
  const picked = new Set(parts.map((part) => part.diagnostics.search?.learner ?? own.learner));
  const isExplained = diagnostics.converged || parts.some((part) => part.diagnostics.search?.met === false);
  const byOutput =
    validation && ('byOutput' in validation ? validation.byOutput : { [own.target]: validation });
  return {
    ...own,
    learner: [...picked].join(', '),
    outputs: isSeveral ? surrogate.outputs : undefined,
    inputs,
    domain,
    split: { ...own.split, heldOut: validation?.points ?? 0 },
    validation,
    search,
    diagnostics,
    seed,
    runtime: fitting.runtime(own.product !== undefined || !PLAIN_KINDS.includes(own.learner)),
    warnings: [
      ...own.warnings,
      ...warnings,
      ...(isExplained ? [] : ['The fit did not converge.']),
      ...(byOutput ? poorFits(byOutput) : ['No row was held out, so the error is not measured.']),
    ],
    surrogate,
  };
}

function poorFits(byOutput: Readonly<Record<string, Validation>>): string[] {
  return Object.entries(byOutput).flatMap(([name, { r2 = 1 }]) =>
    r2 >= POOR_FIT
      ? []
      : `The fit explains ${r2 > 0 ? `only ${percent(r2, 2)}` : 'none'} of the variance of ${name} on the held-out rows.`,
  );
}
