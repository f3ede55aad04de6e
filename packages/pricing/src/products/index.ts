import { InputError } from '@kolmo/kernel/errors';
import type { WithTimes } from '@kolmo/market';
import * as z from 'zod';
import { type American, americanSchema, type Bermudan, bermudanSchema } from '../early-exercise/products.js';
import { type Asian, asianContract, asianSchema } from './asian.js';
import { type Autocallable, autocallableContract, autocallableSchema } from './autocallable.js';
import { type Barrier, barrierContract, barrierSchema } from './barrier.js';
import type { Contract } from './contract.js';
import {
  assetDigitalSchema,
  digitalContract,
  digitalSchema,
  europeanContract,
  europeanSchema,
} from './european.js';
import type { AssetDigital, Digital, European } from './european.js';
import { type Lookback, lookbackContract, lookbackSchema } from './lookback.js';
import { pathContract, type PathProduct, pathSchema } from './path.js';
import { rainbowContract, rainbowSchemas } from './rainbow.js';
import type { Basket, BestOrWorst, Rainbow, Spread } from './rainbow.js';

export type { Asian, Barrier, Digital, European, PathProduct };
export type { AssetDigital, Autocallable, Basket, BestOrWorst, Lookback, Spread };
export type Product =
  | European
  | Digital
  | AssetDigital
  | Asian
  | Barrier
  | Lookback
  | Rainbow
  | Autocallable
  | PathProduct
  | American
  | Bermudan;
/** A product as users may write it. */
export type ProductInput = WithTimes<Product | Omit<Bermudan, 'expiry'>>;

export const productSchema: z.ZodType<Product> = z.discriminatedUnion('type', [
  europeanSchema,
  digitalSchema,
  assetDigitalSchema,
  asianSchema,
  barrierSchema,
  lookbackSchema,
  ...rainbowSchemas,
  autocallableSchema,
  pathSchema,
  americanSchema,
  bermudanSchema,
]);

export function contractOf(product: Product): Contract {
  switch (product.type) {
    case 'european':
      return europeanContract(product);
    case 'digital':
    case 'asset-digital':
      return digitalContract(product);
    case 'asian':
      return asianContract(product);
    case 'barrier':
      return barrierContract(product);
    case 'lookback':
      return lookbackContract(product);
    case 'basket':
    case 'spread':
    case 'best-of':
    case 'worst-of':
      return rainbowContract(product);
    case 'autocallable':
      return autocallableContract(product);
    case 'path':
      return pathContract(product);
    case 'american':
    case 'bermudan': {
      const message = `product.type "${product.type}" has early exercise, which plain simulation cannot price. Price it without naming a method.`;
      throw new InputError(message, { field: 'product.type' });
    }
  }
}
