import { hestonCalibration } from './heston.js';

/** The models that `calibrate` knows by name. */
export const calibrationModels = { heston: hestonCalibration } as const;
