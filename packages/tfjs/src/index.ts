export { tfjsDevice, type TfjsOptions } from './device.js';
export { fromLayersModel, toLayersModel, type LayersModel } from './layers.js';
