import { hestonCalibration } from './heston.js';
import { batesCalibration, mertonCalibration, varianceGammaCalibration } from './jumps.js';
import { defaultRoughBergomi } from './rough-bergomi.js';
import { sabrCalibration } from './sabr.js';
import { g2Calibration, hullWhiteCalibration } from './short-rate.js';

/** The models that `calibrate` knows by name. */
export const calibrationModels = {
  heston: hestonCalibration,
  bates: batesCalibration,
  merton: mertonCalibration,
  'variance-gamma': varianceGammaCalibration,
  sabr: sabrCalibration,
  'rough-bergomi': defaultRoughBergomi,
  'hull-white': hullWhiteCalibration,
  g2: g2Calibration,
} as const;
