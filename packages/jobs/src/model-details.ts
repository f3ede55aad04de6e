// What `learn` and `train` store with a model. A model's details may be any JSON.
import type { Predictor } from '@kolmo/surrogates/predict';

type Saved = Pick<Predictor, 'details' | 'diagnostics'>;

export function productOf({ details }: Saved): { readonly type: string } | undefined {
  const product = (details as { product?: { type?: unknown } } | undefined)?.product;
  return typeof product?.type === 'string' ? (product as { type: string }) : undefined;
}

export function warningsOf({ details, diagnostics }: Saved): string[] {
  const warnings = (details as { warnings?: unknown } | undefined)?.warnings;
  return [...(Array.isArray(warnings) ? warnings.map(String) : []), ...(diagnostics.warnings ?? [])];
}
