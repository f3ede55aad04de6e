// Several outputs in one model file: a model for each part, and how the parts mix into the outputs.
import { floatTensor } from '@kolmo/io/model-file';
import type { Tensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { SEVERAL_OUTPUTS, type FittedModel, type ModelKind } from '../model.js';
import type { Validation } from '../validation.js';

/** Over all the outputs, which is meaningful if they have one unit. */
export interface MultiValidation<Output extends string = string> {
  readonly points: number;
  readonly maxError: number;
  readonly rmse: number;
  readonly worstOutput: Output;
  readonly byOutput: Readonly<Record<Output, Validation>>;
}

export interface MultiModel extends Omit<FittedModel, 'validation'> {
  readonly validation?: MultiValidation;
}

/** Output j is `offsets[j]` plus the sum over k of `loadings[j, k]` times part k. */
export interface Mixing {
  readonly offsets: Float64Array;
  readonly loadings: Float64Array;
}

export interface Contents {
  readonly outputs: readonly string[];
  readonly parts: readonly FittedModel[];
  /** Without it, each part is one output. */
  readonly mixing: Mixing | undefined;
}

interface Layout {
  readonly outputs: readonly string[];
  readonly parts: readonly Pick<FittedModel, 'kind' | 'scaling' | 'diagnostics' | 'validation'>[];
}

export function packed({ outputs, parts, mixing }: Contents, details: unknown): MultiModel {
  const tensors: Record<string, Tensor> = Object.fromEntries(
    parts.flatMap((part, k) =>
      Object.entries(part.tensors).map(([name, tensor]) => [`${k}/${name}`, tensor]),
    ),
  );
  if (mixing) {
    tensors.offsets = { shape: [outputs.length], data: mixing.offsets };
    tensors.loadings = { shape: [outputs.length, parts.length], data: mixing.loadings };
  }
  const layout: Layout = {
    outputs,
    parts: parts.map(({ kind, scaling, diagnostics, validation }) => ({
      kind,
      scaling,
      diagnostics,
      validation,
    })),
  };
  const warnings = [...new Set(parts.flatMap(({ diagnostics }) => diagnostics.warnings ?? []))];
  const [{ domain, seed, diagnostics }] = parts;
  return {
    kind: SEVERAL_OUTPUTS,
    domain,
    seed,
    details,
    tensors,
    scaling: layout,
    diagnostics: {
      converged: parts.every((part) => part.diagnostics.converged),
      samples: Math.max(...parts.map((part) => part.diagnostics.samples)),
      chosen: mixing && { components: parts.length },
      histograms: diagnostics.histograms,
      warnings: warnings.length > 0 ? warnings : undefined,
    },
  };
}

export function unpacked(model: MultiModel): Contents {
  const { outputs, parts } = (model.scaling ?? {}) as Partial<Layout>;
  const isNamed = Array.isArray(outputs) && outputs.every((name) => typeof name === 'string');
  const isMixed = Object.hasOwn(model.tensors, 'loadings');
  if (
    !isNamed ||
    !Array.isArray(parts) ||
    parts.length === 0 ||
    !(isMixed || parts.length === outputs.length)
  )
    throw new InputError('it must list its outputs and their models.');
  const tensors = parts.map((): Record<string, Tensor> => Object.create(null));
  for (const [path, tensor] of Object.entries(model.tensors)) {
    const [, part, name] = /^(\d+)\/(.*)$/.exec(path) ?? [];
    if (tensors[Number(part)]) tensors[Number(part)][name] = tensor;
  }
  const whole = model as FittedModel;
  return {
    outputs,
    parts: parts.map((part, k) => ({ ...part, domain: model.domain, seed: model.seed, tensors: tensors[k] })),
    mixing: isMixed
      ? {
          offsets: floatTensor(whole, 'offsets', [outputs.length]),
          loadings: floatTensor(whole, 'loadings', [outputs.length, parts.length]),
        }
      : undefined,
  };
}

export function kindOf<Kind extends ModelKind>(part: FittedModel, kinds: readonly Kind[]): Kind {
  const kind = kinds.find(({ name }) => name === part.kind);
  if (kind) return kind;
  throw new InputError(`it holds a model of the unknown kind ${quote(part.kind)}.`);
}

/** The kind that `openModel` looks for. Only its parts have evaluators. */
export const severalOutputsKind: ModelKind = {
  name: SEVERAL_OUTPUTS,
  evaluator() {
    throw new InputError('a part has several outputs.');
  },
};
