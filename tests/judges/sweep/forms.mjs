// All the forms of the sweep. A form is a few lines that compute some results from `row`, a number below `ROWS`:
//
// - `name`, unique among those of a stage
// - `inputs`: variables, each with its `name`, `type` and `words` for each row
// - `declarations` and `resources`, which forms may share, and `body`, a list of statements
// - `results`, each with a `type`, a `value`, perhaps a `label`, and a `reference` if the oracle needs another text
// - `tolerances` for each row, one for each scalar or one for all, and `ulps`, a relative one
// - `isHeavy`, if Mesa or FXC takes so long to compile it that only a few can share a program
// - `stages`; `isCompiledOnly`; and a `feature` or a `family`, whose forms get programs of their own.
//   A refusal that names the feature is taken to be about all of its forms.
import { TABLE, builtinForms } from './forms/builtins.mjs';
import { effectForms } from './forms/effects.mjs';
import { matrixForms } from './forms/matrices.mjs';
import { operatorForms } from './forms/operators.mjs';
import { rayForms } from './forms/rays.mjs';
import { textureForms } from './forms/textures.mjs';
import { inWords } from './forms/widths.mjs';

function complete(given) {
  const form = inWords({ inputs: [], declarations: [], resources: [], body: [], ...given });
  const hasHalves = form.hasHalves || [...form.inputs, ...form.results].some(({ type }) => type.scalar === 'f16');
  // A form may run in a fragment for the sake of GLSL ES 3.00, which has no `f16`.
  const stages = form.stages ?? (hasHalves ? ['compute'] : ['compute', 'fragment']);
  return { ...form, stages, features: [form.feature ?? [], hasHalves ? 'f16' : []].flat() };
}

export function allForms() {
  const makers = [builtinForms, operatorForms, effectForms, matrixForms, textureForms, rayForms];
  const forms = makers.flatMap((make) => make());
  const text = forms.flatMap(({ body = [], results }) => [...body, ...results.map(({ value }) => value)]).join('\n');
  const called = new Set(text.match(/[\w.]+(?=[(<])/g));
  const missing = TABLE.filter(({ name }) => !called.has(name)).map(({ name }) => name);
  if (missing.length) throw new Error(`no form of the sweep calls ${missing.join(', ')}; add to sweep/accuracy.mjs`);
  return forms.map(complete);
}
