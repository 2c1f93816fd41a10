// Ranks of sorted rows. A tie is a run of equal keys and values. Each has an int32 length and group, and each group has a
// float64 total, which is how many ranks it takes up.
import { isMissing } from "../../runtime/assembly/layout";
import { item, setItem } from "./groups";

/**
 * Counts more rows, given a byte for each that says whether its keys, and whether its value, differ from the last row's.
 * @param counts Two int32: the ties and the groups so far.
 * @param isDense Whether a tie takes up one rank, and not one for each row.
 */
export function countTies(
  newGroups: usize,
  newValues: usize,
  validity: usize,
  rows: i32,
  lengths: usize,
  groups: usize,
  totals: usize,
  counts: usize,
  isDense: bool,
): void {
  let tie = item<i32>(counts, 0) - 1;
  let group = item<i32>(counts, 1) - 1;
  for (let row = 0; row < rows; row++) {
    if (item<u8>(newGroups, row)) setItem<f64>(totals, ++group, 0);
    const isNew = <i32>(item<u8>(newGroups, row) | item<u8>(newValues, row));
    tie += isNew;
    setItem<i32>(groups, tie, group);
    setItem<i32>(lengths, tie, select(1, item<i32>(lengths, tie) + 1, isNew));
    if (!isMissing(validity, row)) setItem<f64>(totals, group, item<f64>(totals, group) + <f64>(isDense ? isNew : 1));
  }
  setItem<i32>(counts, 0, tie + 1);
  setItem<i32>(counts, 1, group + 1);
}

/** In the order of `RANK_METHODS`. */
enum Method {
  Average,
  Min,
  Max,
  First,
  Dense,
}

/**
 * Writes the float64 ranks of the next rows. Unless `totals` is 0, each is divided by its group's.
 * @param state Three float64: the tie, how many of its rows have their ranks, and the ranks that its group has below it.
 */
export function rankTies(
  ranks: usize,
  rows: i32,
  lengths: usize,
  groups: usize,
  totals: usize,
  state: usize,
  method: Method,
): void {
  const share: f64 = method == Method.Average ? 0.5 : <f64>(method == Method.Max);
  let tie = <i32>item<f64>(state, 0);
  let done = <i32>item<f64>(state, 1);
  let below = item<f64>(state, 2);
  for (let row = 0; row < rows; row++, done++) {
    if (done == item<i32>(lengths, tie)) {
      const isSameGroup = item<i32>(groups, tie + 1) == item<i32>(groups, tie);
      below = isSameGroup ? below + <f64>(method == Method.Dense ? 1 : done) : 0;
      done = 0;
      tie++;
    }
    const rank = below + 1 + (method == Method.First ? <f64>done : share * <f64>(item<i32>(lengths, tie) - 1));
    setItem<f64>(ranks, row, totals == 0 ? rank : rank / item<f64>(totals, item<i32>(groups, tie)));
  }
  setItem<f64>(state, 0, tie);
  setItem<f64>(state, 1, done);
  setItem<f64>(state, 2, below);
}
