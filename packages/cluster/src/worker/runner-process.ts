// The process behind one of a worker's threads. It has no connection to the server.
import { once } from 'node:events';
import { decode, encode, failureReply, type Reply } from '../protocol.js';
import { perform, type Fetch } from './perform.js';
import type { FromRunner, ToRunner } from './runner.js';

const send = (message: FromRunner): boolean =>
  process.send!(message, (error: unknown) => error && process.exit());

const fetch: Fetch = async (digest) => {
  send({ wants: digest });
  return (await once(process, 'message'))[0].shared;
};

process.on('message', async (message: ToRunner) => {
  if (!('ticket' in message)) return;
  const { ticket, item } = message;
  try {
    const result = await perform(ticket, decode(item), fetch);
    send({ reply: encode({ task: ticket.task, result } satisfies Reply), failed: false });
  } catch (error) {
    send({ reply: failureReply(ticket.task, error), failed: true });
  }
});

// A terminal or a service manager signals all of a worker's processes, and the worker still wants this task's result.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
send({ ready: true });
