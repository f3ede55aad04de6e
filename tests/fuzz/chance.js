import { seededUniform } from '@kolmo/math/seeded';

/** The random choices of one case. */
export class Chance {
  constructor(seed) {
    this.uniform = seededUniform(seed);
  }

  below(count) {
    return Math.floor(this.uniform() * count);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}
