/** At most one byte past `limit`: enough for the reader to refuse a larger file, without holding all of it. */
export const bytesOf = async (file: File, limit: number): Promise<Uint8Array> =>
  new Uint8Array(await file.slice(0, limit + 1).arrayBuffer());
