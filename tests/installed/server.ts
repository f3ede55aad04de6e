import { delimiter, dirname } from 'node:path';
import { localServer, serverProgram } from '../../apps/bench/src/cluster/local.js';
import { condaProgram } from './conda.js';

const ADDRESS = /redis:\/\/[\w.:]+/g;

export async function startServer() {
  if (!serverProgram()) process.env.PATH += delimiter + dirname(await condaProgram('valkey-server', 9));
  return localServer();
}

/** A program that names a cluster gets the test's own server, and a worker beside it. */
export function onServer(sample, url) {
  if (!sample.code.match(ADDRESS)) return sample;
  const code = `import { startWorker as startBeside } from '@kolmo/cluster';
    const beside = await startBeside('${url}', { threads: 1 });
    ${sample.code.replace(ADDRESS, url)}
    await beside.stop();`;
  return { ...sample, code, needs: undefined };
}
