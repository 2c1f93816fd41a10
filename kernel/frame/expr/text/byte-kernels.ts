// The functions of text that work on its bytes.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { decodeDictionary } from "../../../compute/select/take.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import * as text from "../../../compute/text/functions.ts";
import { integerText } from "../../../compute/text/numbers.ts";
import { compareTexts, concatTexts } from "../../../compute/text/pairs.ts";
import { STRING } from "../../../values/types.ts";
import { byEntry, type Kernel, type KernelSetting, repeated } from "../kernel.ts";

function ofEntries<Option>(compute: text.TextFunction<Option>): (setting: KernelSetting<Option>) => Kernel {
  return (setting) => byEntry(setting, (column, allocate) => compute(column, setting.option, allocate));
}

export const BYTE_KERNELS = {
  countPoints: ofEntries(text.countPoints),
  countText: ofEntries(text.countText),
  matchText: ofEntries(text.matchText),
  searchText: ofEntries(text.searchText),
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
      const sides = [a, b].map((side) => decodeDictionary(side, allocate));
      return { ...compareTexts(sides, length, allocate), validity };
    };
  },

  compareWithText(setting: KernelSetting<string>): Kernel {
    const other = columnFromList([setting.option], STRING);
    return byEntry(setting, (column, allocate) => ({
      ...compareTexts([column, other], column.length, allocate),
      validity: column.validity,
    }));
  },
};
