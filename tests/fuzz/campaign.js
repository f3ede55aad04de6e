// Runs numbered cases in a child process, so that a hang or a runaway allocation is a finding and not the end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const CHILD = fileURLToPath(new URL('child.js', import.meta.url));

/** Cases `from` up to `from + count` of a module in `targets`. A case's number alone decides its input. */
export async function campaign(target, { from = 0, count, onFault }) {
  const found = { answered: 0, refused: 0, cancelled: 0, faults: [] };
  const record = (fault) => {
    found.faults.push(fault);
    onFault?.(fault);
  };
  for (let next = from; next < from + count;) {
    const child = spawn(process.execPath, [CHILD, target, next, from + count]);
    const closed = once(child, 'close');
    let [running, errors] = [undefined, ''];
    child.stderr.on('data', (text) => (errors += text));
    for await (const line of createInterface({ input: child.stdout })) {
      const { input, outcome, fault } = JSON.parse(line);
      if (input !== undefined) running = { number: next++, input };
      else if (fault) record({ ...running, fault });
      else found[outcome]++;
    }
    const [code] = await closed;
    if (code === 0 && next === from + count) break;
    if (!running) throw new Error(errors);
    record({ ...running, fault: errors.trim().slice(0, 600) || 'The process ended without an answer.' });
  }
  return found;
}
