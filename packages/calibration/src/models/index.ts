import { hestonCalibration } from './heston.js';
import { g2Calibration, hullWhiteCalibration } from './short-rate.js';

/** The models that `calibrate` knows by name. */
export const calibrationModels = {
  heston: hestonCalibration,
  'hull-white': hullWhiteCalibration,
  g2: g2Calibration,
} as const;
