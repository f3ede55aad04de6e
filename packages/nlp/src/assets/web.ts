export async function readAsset(place: URL | string): Promise<Uint8Array> {
  const response = await fetch(place);
  if (!response.ok) throw new Error(`Cannot load ${place}: the server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** On the page's own site. */
export const absolutePath = (path: string): string => new URL(path, location.href).pathname;
