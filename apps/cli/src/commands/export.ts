import { writeFileAtomic } from '@kolmo/io/files';
import { loadSurrogate } from '@kolmo/surrogates';
import { toOnnx, type OnnxOptions } from '@kolmo/surrogates/onnx';
import { execute } from '../execute.js';
import type { CommonFlags } from '../flags.js';
import { unusedName } from '../outputs.js';
import { refuseReport } from '../report-files.js';

interface ExportFlags extends CommonFlags, OnnxOptions {
  readonly out?: string;
}

export async function exportModel(path: string, flags: ExportFlags): Promise<void> {
  refuseReport(flags, 'surrogate export has no report. Leave out --report and --plots.');
  const { precision, out = await unusedName(path, '.onnx') } = flags;
  await execute({ ...flags, device: 'js' }, { inputs: [path], out }, async () => {
    const surrogate = await loadSurrogate(path);
    await writeFileAtomic(out, toOnnx(surrogate, { precision }));
    const { kind: learner, inputs } = surrogate;
    const facts: [string, string][] = [
      ['Learner', learner],
      ['Input', `rows of ${inputs.join(', ')}, as ${precision}`],
      ['Output', 'one value a row, or NaN outside the domain'],
    ];
    return {
      result: { learner, inputs, precision },
      model: out,
      describe: () => [{ title: 'ONNX export', facts }],
    };
  });
}
