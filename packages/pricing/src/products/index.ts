import { InputError } from '@kolmo/kernel/errors';
import type { WithTimes } from '@kolmo/market';
import * as z from 'zod';
import { type American, americanSchema, type Bermudan, bermudanSchema } from '../early-exercise/products.js';
import { type Asian, asianContract, asianSchema } from './asian.js';
import { type Barrier, barrierContract, barrierSchema } from './barrier.js';
import type { Contract } from './contract.js';
import { digitalContract, digitalSchema, europeanContract, europeanSchema } from './european.js';
import type { Digital, European } from './european.js';
import { pathContract, type PathProduct, pathSchema } from './path.js';

export type { Asian, Barrier, Digital, European, PathProduct };
export type Product = European | Digital | Asian | Barrier | PathProduct | American | Bermudan;
/** A product as users may write it. */
export type ProductInput = WithTimes<Product | Omit<Bermudan, 'expiry'>>;

export const productSchema: z.ZodType<Product> = z.discriminatedUnion('type', [
  europeanSchema,
  digitalSchema,
  asianSchema,
  barrierSchema,
  pathSchema,
  americanSchema,
  bermudanSchema,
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
    case 'american':
    case 'bermudan': {
      const message = `product.type "${product.type}" has early exercise, which plain simulation cannot price. Call price() without a method.`;
      throw new InputError(message, { field: 'product.type' });
    }
  }
}
