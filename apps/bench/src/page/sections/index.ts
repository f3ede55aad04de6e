import type { Section } from '../section.js';
import { calibration } from './calibration.js';
import { cluster } from './cluster.js';
import { dense } from './dense.js';
import { gpu } from './gpu.js';
import { learners } from './learners.js';
import { mainJob } from './main-job.js';
import { models } from './models.js';
import { plainJavaScript } from './plain-javascript.js';
import { realData } from './real-data.js';
import { regression } from './regression.js';
import { risk } from './risk.js';
import { scaling } from './scaling.js';
import { simulation } from './simulation.js';
import { solvers } from './solvers.js';
import { everyFeature } from './survey.js';

/** In the page's order. */
export const sections: readonly Section[] = [
  mainJob,
  risk,
  simulation,
  scaling,
  cluster,
  models,
  gpu,
  calibration,
  regression,
  learners,
  plainJavaScript,
  solvers,
  realData,
  dense,
  everyFeature,
];
