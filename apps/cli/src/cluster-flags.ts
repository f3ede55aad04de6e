import { type Command, Option } from 'commander';

const VARIABLE = 'KOLMO_CLUSTER';

export const clusterOption = (): Option =>
  new Option('--cluster <url>', 'share the work among the workers of this Valkey or Redis server').env(
    VARIABLE,
  );

/** A mistyped flag or a misplaced URL is quoted in messages, and may hold a password. */
export const withoutPasswords = (text: string): string =>
  text.replace(/\b((?:redis|valkey)s?:\/*).*@/gi, '$1***@');

export function addWorkerCommand(kolmo: Command): void {
  kolmo
    .command('worker')
    .description('do tasks for commands that are given --cluster, until stopped')
    .addOption(
      new Option('--redis <url>', 'Valkey or Redis server, such as redis://HOST:PORT')
        .env(VARIABLE)
        .makeOptionMandatory(),
    )
    .action(async (_, command: Command) => {
      await (await import('./commands/worker.js')).worker(command.optsWithGlobals());
    });
}
