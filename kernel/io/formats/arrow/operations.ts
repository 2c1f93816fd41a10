import type { Operation } from "../../../graph/operation.ts";
import { READ_ARROW } from "./scan.ts";
import { ARROW_WRITER } from "./write.ts";

export const ARROW_OPERATIONS: readonly Operation[] = [READ_ARROW, ...ARROW_WRITER.operations];
