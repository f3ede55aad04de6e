import * as z from 'zod';
import { type Asian, asianContract, asianSchema } from './asian.js';
import { type Barrier, barrierContract, barrierSchema } from './barrier.js';
import type { Contract } from './contract.js';
import { digitalContract, digitalSchema, europeanContract, europeanSchema } from './european.js';
import type { Digital, European } from './european.js';
import { pathContract, type PathProduct, pathSchema } from './path.js';

export type { Asian, Barrier, Digital, European, PathProduct };
export type Product = European | Digital | Asian | Barrier | PathProduct;

export const productSchema: z.ZodType<Product> = z.discriminatedUnion('type', [
  europeanSchema,
  digitalSchema,
  asianSchema,
  barrierSchema,
  pathSchema,
]);

export function contractOf(product: Product): Contract {
  switch (product.type) {
    case 'european':
      return europeanContract(product);
    case 'digital':
      return digitalContract(product);
    case 'asian':
      return asianContract(product);
    case 'barrier':
      return barrierContract(product);
    case 'path':
      return pathContract(product);
  }
}
