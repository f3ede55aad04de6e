/** The server or the workers cannot do the job. The message says why, and never holds a password. */
export class ClusterError extends Error {
  override readonly name: string = 'ClusterError';
}
