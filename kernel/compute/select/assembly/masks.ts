import { forWidths, Type } from "../../elementwise/assembly/loops";
import { at, put } from "../../runtime/assembly/layout";

let kept: usize = 0;

class Keep {
  run<T>(count: usize, values: usize, mask: usize, _b: usize, _c: usize): void {
    let length: usize = 0;
    for (let i: usize = 0; i < count; i++) {
      put<T>(values, length, at<T>(values, i));
      length += at<u8>(mask, i);
    }
    kept = length;
  }
}

/** Moves the values whose bool is true to the front, and returns how many they are. */
export function keepWhere(type: Type, count: usize, values: usize, mask: usize): usize {
  forWidths<Keep>(type, count, values, mask, 0);
  return kept;
}
