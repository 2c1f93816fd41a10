// The names of encodings: those of `TextDecoder`, and Python's for the same ones.

/** Python's names, without their dashes and underscores, where `TextDecoder` names them otherwise. */
const PYTHON_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(u8|utf|utf8sig|cp65001)$/, "utf-8"],
  [/^u(?:tf)?16([bl]e)?$/, "utf-16$1"],
  [/^(latin|8859|usascii|646)$/, "latin1"],
  [/^(latin7|l7)$/, "iso-8859-13"],
  [/^(latin8|l8)$/, "iso-8859-14"],
  [/^latin9$/, "iso-8859-15"],
  [/^(?:cp|windows)(874|125\d)$/, "windows-$1"],
  [/^(cp932|mskanji|shiftjis)$/, "shift_jis"],
  [/^(cp936|ms936|euccn)$/, "gbk"],
  [/^(cp949|ms949|uhc)$/, "euc-kr"],
  [/^(cp950|ms950)$/, "big5"],
  [/^macroman$/, "macintosh"],
  [/^maccyrillic$/, "x-mac-cyrillic"],
];

/** The name that `TextDecoder` gives an encoding, if it knows it. */
export function encodingNamed(name: string): string | undefined {
  const joined = name.toLowerCase().replace(/[-_ ]/g, "");
  const aliases = PYTHON_NAMES.flatMap(([pattern, label]) =>
    pattern.test(joined) ? joined.replace(pattern, label) : [],
  );
  for (const label of [name, name.replaceAll("_", "-"), joined, ...aliases]) {
    try {
      return new TextDecoder(label).encoding;
    } catch {
      // It may know the next name.
    }
  }
  return undefined;
}
