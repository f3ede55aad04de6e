import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import type { Model, Network } from './parts.js';

/** The network of this name, or without one the model's only network. */
export function networkNamed({ parts }: Model, part?: string): [name: string, network: Network] {
  const networks = Object.entries(parts).filter(
    (entry): entry is [string, Network] => entry[1].type === 'network',
  );
  const found = networks.filter(([name]) => name === (part ?? name));
  if (found.length === 1) return found[0];
  const names = networks.map(([name]) => name).join(', ') || 'none';
  return refuse('part', `must name one of the model's networks (${names}), got ${quote(part)}`);
}
