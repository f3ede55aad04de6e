export { connectCluster, type ConnectedCluster } from './coordinator/cluster.js';
export { ClusterError } from './errors.js';
export type { Profile } from './protocol.js';
export { startWorker, type RunningWorker, type WorkerOptions } from './worker/worker.js';
