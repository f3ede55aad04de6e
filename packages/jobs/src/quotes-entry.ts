// `@kolmo/jobs/quotes`: implied volatilities, calibration and surfaces, without the code that learns or stops.
export { calibrateFile, type CalibrateFileResult } from './calibrate/calibrate.js';
export type {
  CalibrateSettings,
  FileSettings,
  FitSettings,
  InverseJobSettings,
} from './calibrate/settings.js';
export { parameterTable } from './calibrate/table.js';
export {
  calibrateJob,
  type CalibrateResult,
  impliedVolJob,
  type ImpliedVolResult,
  impliedVolTable,
} from './chain.js';
export { describeCalibration } from './summary/calibration.js';
export { describeImpliedVol } from './summary/chain.js';
export { describeSurface } from './summary/surface.js';
export { surfaceJob, type SurfaceJobSettings, type SurfaceResult } from './surface.js';
