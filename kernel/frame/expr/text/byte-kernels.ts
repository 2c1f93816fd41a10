// The functions of text that work on its bytes.
import { decodeDictionary, take } from "../../../compute/select/take.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import * as text from "../../../compute/text/functions.ts";
import { integerText } from "../../../compute/text/numbers.ts";
import { compareTexts, concatTexts } from "../../../compute/text/pairs.ts";
import { byEntry, type Kernel, type KernelSetting, repeated } from "../kernel.ts";

function ofEntries<Option>(compute: text.TextFunction<Option>): (setting: KernelSetting<Option>) => Kernel {
  return (setting) => byEntry(setting, (column, allocate) => compute(column, setting.option, allocate));
}

export const BYTE_KERNELS = {
  countPoints: ofEntries(text.countPoints),
  countText: ofEntries(text.countText),
  matchText: ofEntries(text.matchText),
  equalsText: ofEntries(text.equalsText),
  padText: ofEntries(text.padText),
  sliceText: ofEntries(text.sliceText),
  stripText: ofEntries(text.stripText),
  replaceText: ofEntries(text.replaceText),
  splitText: ofEntries(text.splitText),
  splitWords: ofEntries(text.splitWords),
  integerText: ofEntries(integerText),

  concatText({ allocate }: KernelSetting): Kernel {
    return (args, length) => {
      const [a, b] = args.map((arg) =>
        decodeDictionary(arg.validity ? repeated(arg, length, allocate) : arg, allocate),
      );
      return {
        ...concatTexts([a, b], length, allocate),
        validity: bothValid(a.validity, b.validity, length, allocate),
      };
    };
  },

  /** Gives -1, 0 or 1 for each row. */
  compareText({ allocate }: KernelSetting): Kernel {
    return ([a, b], length) => {
      const [validA, validB] = [a, b].map((side) => (side.length === length ? side.validity : undefined));
      const validity = bothValid(validA, validB, length, allocate);
      const { dictionary } = a;
      if (!dictionary || b.length !== 1 || b.dictionary || dictionary.length === 0 || dictionary.length > length) {
        const sides = [a, b].map((side) => decodeDictionary(side, allocate));
        return { ...compareTexts(sides, length, allocate), validity };
      }
      const signs = compareTexts([dictionary, b], dictionary.length, allocate);
      return { ...take(signs, a.values.subarray(0, length) as Int32Array, allocate), validity };
    };
  },
};
