import { FRAME_PASSES } from "../../kernel/frame/optimizer/passes.ts";

/** Leaves only the rule that answers depend on, by keeping the others out of the set in which the optimizer gathers them. */
export function withoutRules() {
  const dropped = FRAME_PASSES.map(({ name }) => name).filter((name) => name !== "restoreOrder");
  const { add } = Set.prototype;
  Set.prototype.add = function (value) {
    return typeof value === "function" && dropped.includes(value.name) ? this : add.call(this, value);
  };
  return { [Symbol.dispose]: () => (Set.prototype.add = add) };
}
