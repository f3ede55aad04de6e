import {
  describeProblems,
  describeTestBed,
  listProblems,
  runTestBed,
  testBedColumns,
} from '@kolmo/jobs/testbed';
import type { TestBedRequest } from '@kolmo/jobs/testbed';
import { InputError } from '@kolmo/kernel/errors';
import { execute } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { refuseReport } from '../report-files.js';
import { writerOf } from '../table-writer.js';

interface TestBedFlags extends CommonFlags, Omit<TestBedRequest, 'problems' | 'learners'> {
  readonly list?: boolean;
  readonly learner?: TestBedRequest['learners'];
  readonly out?: string;
}

export function testBed(problems: readonly string[], flags: TestBedFlags): Promise<void> {
  const { list, learner, all, seeds, seconds, trainingSize, testSize, out } = flags;
  refuseReport(flags, 'The test bed has no report. --out writes its figures as a table.');
  if (list && out) throw new InputError('--out does not go with --list. --json prints the list as data.');
  const write = writerOf(out);
  return execute(flags, { inputs: [], out }, async (options) => {
    if (list) {
      const listed = listProblems(problems);
      return { result: { problems: listed }, describe: () => describeProblems(listed) };
    }
    const request = { problems, learners: learner, all, seeds, seconds, trainingSize, testSize };
    const result = await runTestBed(request, options);
    await write?.(testBedColumns(result));
    return { result, table: out, describe: () => describeTestBed(result) };
  });
}
