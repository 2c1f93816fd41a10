// The task that writes a formula's values into a block.
import { bytesOf } from "../base/bytes.ts";
import { checkStop } from "../base/stop.ts";
import { defineOperation } from "../graph/operation.ts";
import { borrowTileMachine, copyRange } from "../simd/tiles.ts";
import { offsetOf, stridesOf } from "../values/shape.ts";
import { allocateBlock } from "./block.ts";
import { compileOnBox, type Formula, type Placement } from "./formula.ts";
import { Tiling } from "./tiling.ts";

export const EVALUATE = defineOperation<Required<Formula>, Placement>(
  "array-evaluate",
  ({ params, arg, inputs, workspace }) => {
    const block = allocateBlock(params.term.type, arg.box.shape, workspace);
    if (block.length === 0) return block;
    using machine = borrowTileMachine();
    const tiling = new Tiling(arg.box.shape);
    const code = compileOnBox(machine, tiling, [params.term], params, arg, inputs);
    const [target, size] = [bytesOf(block), block.BYTES_PER_ELEMENT];
    const strides = stridesOf(tiling.shape);
    do {
      checkStop();
      code.run(tiling.count);
      copyRange(
        target,
        offsetOf(tiling.position, strides) * size,
        machine.bytes,
        code.addresses[0],
        tiling.count * size,
      );
    } while (tiling.advance(tiling.outer));
    return block;
  },
);
