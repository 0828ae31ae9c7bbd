// Loads the Node packages that decide what a case must do.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export const folder = process.env.NAGA_TS_ORACLES ?? path.join(os.homedir(), '.cache/naga-ts-oracles');

function load(name, entry) {
  const file = path.resolve(folder, 'node_modules', name, entry);
  if (!fs.existsSync(file)) throw new Error(`${name} is missing from ${folder}; see NAGA_TS_ORACLES`);
  return import(pathToFileURL(file));
}

export const loadTypeScript = async () => (await load('typescript', 'lib/typescript.js')).default;
export const loadDawn = () => load('webgpu', 'index.js');
