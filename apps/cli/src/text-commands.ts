import type { Command } from 'commander';
import { fileName, sheetOption } from './flags.js';

const MODEL = 'model file, or "sentiment" or "topic" for a built-in one';
const TEXT = 'column of texts (default: the one that looks like it)';
const LABEL = 'column of labels (default: one named label, sentiment or topic)';

const commands = (): Promise<typeof import('./commands/text.js')> => import('./commands/text.js');

export function addTextCommands(kolmo: Command): void {
  const text = kolmo.command('text').description('score texts for sentiment or topic, or train a classifier');
  text
    .command('train')
    .description('learn labels from texts, with calibrated probabilities')
    .argument('<table>', 'CSV, xlsx or Parquet table of texts and labels')
    .option('--text <column>', TEXT)
    .option('--label <column>', LABEL)
    .addOption(sheetOption())
    .option('--out <model>', "model file to write (default: the table's name with .kolmo)", fileName)
    .action(async (table: string, _, command: Command) => {
      await (await commands()).train(table, command.optsWithGlobals());
    });
  text
    .command('evaluate')
    .description('measure accuracy and calibration on labelled texts')
    .argument('<model>', MODEL)
    .argument('<table>', 'table of texts and labels that the model was not trained on')
    .option('--text <column>', TEXT)
    .option('--label <column>', LABEL)
    .addOption(sheetOption())
    .action(async (model: string, table: string, _, command: Command) => {
      await (await commands()).evaluate(model, table, command.optsWithGlobals());
    });
  text
    .command('score')
    .description("give each text its labels' probabilities")
    .argument('<table>', 'table of texts; a CSV file may have any length')
    .option('--model <model>', MODEL, fileName, 'sentiment')
    .option('--text <column>', TEXT)
    .option('--entities <table>', 'score each of these that a text names: columns ticker and name', fileName)
    .option('--explain', 'add the words behind each score')
    .addOption(sheetOption())
    .option('--out <file>', 'write the table with its scores to .csv', fileName)
    .action(async (table: string, _, command: Command) => {
      await (await commands()).score(table, command.optsWithGlobals());
    });
}
