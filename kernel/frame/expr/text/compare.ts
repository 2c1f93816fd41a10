import { Arena } from "../../../compute/runtime/arena.ts";
import { textInput } from "../../../compute/runtime/column-inputs.ts";
import { decodeDictionary, take } from "../../../compute/select/take.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import type { CompareKernels } from "../../../compute/text/kernels.ts";
import type { Column } from "../../../values/column.ts";
import { byEntry, type Kernel, type KernelSetting } from "../kernel.ts";

/** Gives 1 for each row that is the given text, else 0. Most rows are told by their length, and their bytes are never read. */
export function equalsText(setting: KernelSetting<string>): Kernel {
  const sought = Buffer.from(setting.option);
  return byEntry(setting, ({ length, validity, offsets, values }, allocate) => {
    const [ends, bytes] = [offsets as Int32Array, values as Uint8Array];
    const flags = (allocate("int8", length) as Int8Array).fill(0);
    for (let row = 0; row < length; row++) {
      if (ends[row + 1] - ends[row] !== sought.length) continue;
      // Text of one length tends to share its start, as numbered names do.
      let left = sought.length;
      while (left > 0 && bytes[ends[row] + left - 1] === sought[left - 1]) left--;
      if (left === 0) flags[row] = 1;
    }
    return { type: setting.type, length, validity, values: flags };
  });
}

/** Gives -1, 0 or 1 for each row. */
export function compareText({ type, allocate }: KernelSetting): Kernel {
  const compare = (sides: readonly Column[], length: number): Int8Array => {
    using arena = new Arena<CompareKernels>();
    const operands = sides.flatMap((side) =>
      side.length === length ? [...textInput(arena, side, 0, length), 1] : [...textInput(arena, side, 0, 1), 0],
    );
    return arena.output(allocate("int8", length) as Int8Array, (signs) =>
      arena.exports.compareTexts(...operands, length, signs),
    );
  };
  return ([a, b], length) => {
    const [validA, validB] = [a, b].map((side) => (side.length === length ? side.validity : undefined));
    const validity = bothValid(validA, validB, length, allocate);
    const { dictionary } = a;
    if (!dictionary || b.length !== 1 || b.dictionary || dictionary.length === 0 || dictionary.length > length) {
      return {
        type,
        length,
        validity,
        values: compare(
          [a, b].map((side) => decodeDictionary(side, allocate)),
          length,
        ),
      };
    }
    const byEntry = { type, length: dictionary.length, values: compare([dictionary, b], dictionary.length) };
    return { ...take(byEntry, a.values.subarray(0, length) as Int32Array, allocate), validity };
  };
}
