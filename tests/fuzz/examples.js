import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../../examples/', import.meta.url);

export const exampleText = (path) => readFileSync(new URL(path, FOLDER), 'utf8');
export const exampleFile = (path) => ({ name: path, contents: exampleText(path) });
export const examplesIn = (folder) => readdirSync(new URL(folder, FOLDER)).map((name) => `${folder}/${name}`);
