// Gives packed forms to a judge, and finds out which of them are to blame when it objects.
import fs from 'node:fs';
import path from 'node:path';
import { NotRun, Program, Unsupported } from '../common/program.mjs';
import { ROWS, SLOTS, caseSource, pack, scalarTypesOf, slotsFor } from './source.mjs';
import { fromWord, scalarsOf, sizeOf, times, ulpOf } from './types.mjs';

/** A judge gets each form once. The browser takes it in a fragment if it can, since WebGL2 has no compute stage. */
const stageFor = (judge, { stages }) => stages.at(judge === 'browser' ? -1 : 0);

/** Describes the first number of `got` that is out of tolerance in this row. */
function wrongNumber(form, row, got) {
  const wanted = scalarTypesOf(form).map((scalar, i) => {
    const value = fromWord(scalar, form.expected[row][i]);
    const absolute = form.tolerances?.[row][i] ?? form.tolerances?.[row][0] ?? 0;
    return { value, tolerance: absolute + (form.ulps ? form.ulps * ulpOf(scalar, value) : 0) };
  });
  const at = wanted.findIndex(({ value, tolerance }, i) => !(Math.abs(got[i] - value) <= tolerance));
  if (at < 0) return undefined;
  const label = form.results.flatMap(({ label = 'the result', type }) => scalarsOf(label, type))[at];
  const inputs = form.inputs.map(({ type, words }) =>
    words[row].slice(0, sizeOf(type)).map((word) => fromWord(type.scalar, word)),
  );
  const { value, tolerance } = wanted[at];
  const margin = tolerance ? ` within ${tolerance.toPrecision(2)}` : '';
  const given = inputs.length ? `, given ${inputs.join('; ')}` : '';
  return `${label} is ${got[at]}, expected ${value}${margin}, in row ${row}${given}`;
}

/** Notes the wrong values of every form, where a case would stop at its first. */
class PackedProgram extends Program {
  wrong = new Map();

  constructor(binary, file, scratch, forms, stage) {
    super(binary, file, scratch);
    Object.assign(this, { forms, stage });
  }

  compare(who, out, pixels) {
    for (let row = 0; row < ROWS; row++) {
      const slots =
        this.stage === 'compute'
          ? [...out.slice(row * SLOTS.compute, (row + 1) * SLOTS.compute)]
          : times(SLOTS.fragment, (slot) => pixels[4 * ((slot >> 2) * ROWS + row) + (slot % 4)]);
      const take = (scalar) => {
        if (this.stage === 'compute') return fromWord(scalar, slots.shift());
        if (slotsFor(scalar, this.stage) === 1) return slots.shift();
        return fromWord(scalar, slots.shift() * 0x10000 + slots.shift());
      };
      for (const form of this.forms) {
        const problem = wrongNumber(form, row, scalarTypesOf(form).map(take));
        if (problem && !this.wrong.has(form)) this.wrong.set(form, new Error(`${who}: ${problem}`));
      }
    }
  }
}

/** Calls `report(label, error)` for each form in each stage. A form that fails is left in `folder`, as a case. */
export async function sweep({ judge, binary, folder, scratch, check, report, throwIfStopped }) {
  const file = path.join(scratch, 'sweep.shade.ts');

  /** The error of each form, or nothing for one that passes. */
  async function errorsOf(forms, stage) {
    fs.writeFileSync(file, caseSource(forms, stage));
    let program, error;
    try {
      await check((program = new PackedProgram(binary, file, scratch, forms, stage)));
    } catch (thrown) {
      error = thrown;
    }
    throwIfStopped();
    const lacksFeature = error instanceof Unsupported && forms[0].features.some((name) => error.message.includes(name));
    const isAboutAll = !error || lacksFeature || (error instanceof NotRun && !(error instanceof Unsupported));
    if (isAboutAll || forms.length === 1) return forms.map((form) => program?.wrong.get(form) ?? error);

    const size = Math.ceil(forms.length / 4);
    const errors = [];
    for (let at = 0; at < forms.length; at += size) errors.push(...(await errorsOf(forms.slice(at, at + size), stage)));
    const isExplained = error instanceof NotRun || errors.some((each) => each && !(each instanceof NotRun));
    if (isExplained) return errors;
    const together = Object.assign(new Error(`only beside other forms: ${error.message}`), { forms });
    return forms.map(() => together);
  }

  const all = JSON.parse(fs.readFileSync(path.join(folder, 'forms.json'), 'utf8'));
  let kept = 0;
  for (const stage of ['compute', 'fragment']) {
    const due = all.filter((form) => stageFor(judge, form) === stage);
    for (const forms of pack(due, stage)) {
      for (const [i, error] of (await errorsOf(forms, stage)).entries()) {
        let place = '';
        if (error && !(error instanceof NotRun)) {
          place = ` [${judge}-${++kept}]`;
          const source = caseSource(error.forms ?? [forms[i]], stage);
          fs.writeFileSync(path.join(folder, `${judge}-${kept}.shade.ts`), source);
        }
        report(`${stage} ${forms[i].name}${place}`, error, { isForm: true });
      }
    }
  }
}
