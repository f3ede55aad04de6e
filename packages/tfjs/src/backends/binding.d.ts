// The binding downloads TensorFlow when it is installed, so the workspace does without it and its types.
declare module '@tensorflow/tfjs-node-gpu';
