// The model that a calibration's settings choose: one by name, or a learned pricer in its place.
import { type ModelChoice, roughBergomiCalibration } from '@kolmo/calibration';
import { InputError } from '@kolmo/kernel/errors';
import { type CalibrateSettings, refuseGiven } from './settings.js';

export async function chosenModel({ fit = {}, pricer = {} }: CalibrateSettings): Promise<ModelChoice> {
  const { surrogate, varianceTimes: times } = pricer;
  const { model = surrogate === true ? 'rough-bergomi' : undefined } = fit;
  const isFile = typeof surrogate === 'object';
  if (model !== 'rough-bergomi' || isFile)
    refuseGiven(
      { varianceTimes: times },
      'rough-bergomi, by simulation or by the surrogate that comes with Kolmo',
    );
  if (!surrogate) return times ? roughBergomiCalibration({ times }) : ((model ?? 'heston') as ModelChoice);

  const { learnedRoughBergomi, loadPricer } = await import('@kolmo/calibration/learned-pricer');
  if (!isFile) {
    if (model === 'rough-bergomi') return learnedRoughBergomi({ times });
    const message = `Kolmo comes with a surrogate of rough-bergomi only. For ${model}, give --surrogate a file.`;
    throw new InputError(message, { field: 'surrogate' });
  }
  const learned = await loadPricer(surrogate.contents as Uint8Array, { name: surrogate.name, model });
  if (learned.check) return learned;
  throw new InputError(`${surrogate.name} does not say which model it learned. Give --model.`, {
    field: 'model',
  });
}
