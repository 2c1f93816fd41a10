// The task that writes a formula's values into a block.
import { bytesOf } from "../base/bytes.ts";
import { checkStop } from "../base/stop.ts";
import { defineOperation } from "../graph/operation.ts";
import { borrowTileMachine, copyRange } from "../simd/tiles.ts";
import { allocateBlock } from "./block.ts";
import { compileOnBox, type Formula, type Placement } from "./formula.ts";

export const EVALUATE = defineOperation<Formula, Placement>("array-evaluate", ({ params, arg, inputs, workspace }) => {
  const block = allocateBlock(params.term.type, arg.box.shape, workspace);
  if (block.length === 0) return block;
  using machine = borrowTileMachine();
  const { tiling, code } = compileOnBox(machine, [params.term], params.leaves, arg, inputs);
  const target = bytesOf(block);
  const { outerAxes } = tiling;
  let written = 0;
  do {
    checkStop();
    const bytes = tiling.count * block.BYTES_PER_ELEMENT;
    code.run(tiling.count);
    copyRange(target, written, machine.bytes, code.addresses[0], bytes);
    written += bytes;
  } while (tiling.advance(outerAxes));
  return block;
});
