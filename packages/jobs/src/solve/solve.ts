import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { readJson } from '../json-file.js';
import type { InputFile } from '../options.js';
import { checkVersion } from '../version.js';
import type { Solved, SolveOptions, Solver } from './solver.js';

export { JOB_LIMITS } from '../json-file.js';
export type { Solved, SolveOptions } from './solver.js';

/** Each loads when a job of its type runs. */
const SOLVERS: Readonly<Record<string, () => Promise<{ solve: Solver }>>> = {
  bsde: () => import('./bsde.js'),
  kolmogorov: () => import('./pde.js'),
  galerkin: () => import('./pde.js'),
  control: () => import('./policy.js'),
  hedge: () => import('./hedge.js'),
  switching: () => import('./switching.js'),
  storage: () => import('./switching.js'),
  impulse: () => import('./switching.js'),
};

function refuseType(type: unknown, isPriceJob: boolean): never {
  const types = Object.keys(SOLVERS);
  const hint = isPriceJob ? 'A job with a product is for "kolmo price".' : didYouMean(String(type), types);
  const message = `type must be one of ${types.join(', ')}, got ${quote(type)}. ${hint}`;
  throw new InputError(message.trimEnd(), { field: 'type' });
}

/** Solves an equation or a control problem, as the job's `type` says. */
export async function solveJob(job: Record<string, unknown>, options: SolveOptions = {}): Promise<Solved> {
  checkVersion(job);
  const { version: _, ...fields } = job;
  const { type } = fields;
  if (typeof type !== 'string' || !Object.hasOwn(SOLVERS, type)) refuseType(type, 'product' in fields);
  const { solve } = await SOLVERS[type]();
  return solve(fields, options);
}

/** Runs a job file. Errors give the line and column of the fault. */
export async function solveFile({ name, contents }: InputFile, options: SolveOptions = {}): Promise<Solved> {
  const file = readJson(contents, name);
  return file.locating(() => solveJob(file.value, options));
}
