import { InputError } from '@kolmo/kernel/errors';

export async function readFileLimited(path: string): Promise<Uint8Array> {
  throw new InputError(`Cannot read ${path} without a file system. Fetch it and pass its bytes.`);
}

export async function writeFileAtomic(path: string): Promise<void> {
  throw new InputError(`Cannot write ${path} without a file system. Use toBytes().`);
}
