// This optional peer takes half a gigabyte, so the workspace does without it and its types.
declare module '@huggingface/transformers';
