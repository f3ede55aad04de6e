import { InputError } from '@kolmo/kernel/errors';
import { CommanderError } from 'commander';
import { withoutPasswords } from './cluster-flags.js';
import { EXIT } from './exit.js';
import { program } from './program.js';
import { printable } from './text.js';

function fail(error: unknown, asJson: boolean): number {
  const isInput = error instanceof InputError || error instanceof CommanderError;
  const message = withoutPasswords(
    error instanceof Error ? error.message.replace(/^error: /, '') : String(error),
  );
  // Naming the class would load the cluster's package for every command.
  const isUnexpected = !isInput && error instanceof Error && error.name !== 'ClusterError';
  const details = isUnexpected ? withoutPasswords(error.stack ?? message) : message;
  process.stderr.write(`kolmo: ${details.split('\n').map(printable).join('\n')}\n`);
  if (asJson) {
    const place = error instanceof InputError ? error.place : {};
    process.stdout.write(`${JSON.stringify({ error: { message, ...place } })}\n`);
  }
  return isInput ? EXIT.badInput : EXIT.failure;
}

/** Runs the `kolmo` command in this process, and sets the exit code. */
export async function main(args: readonly string[]): Promise<void> {
  // A reader such as `head` may close the pipe when it has enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = fail(error, false);
  });
  try {
    await program().parseAsync(args, { from: 'user' });
  } catch (error) {
    const wasHelp = error instanceof CommanderError && error.code.startsWith('commander.help');
    if (error instanceof CommanderError && error.exitCode === EXIT.success) return;
    process.exitCode = fail(wasHelp ? new InputError('Name a command.') : error, args.includes('--json'));
  }
}
