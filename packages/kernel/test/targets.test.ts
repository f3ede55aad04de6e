import { targetSuite } from './target-suite.js';

targetSuite('js', 'js');
targetSuite('wasm', 'wasm');
