import type { Pass } from "../../plan/expr.ts";
import { fuseExpressions } from "./fuse-expressions.ts";
import { sharePasses } from "./share-passes.ts";

/** Reductions are grouped while each still reads one plain array. */
export const ARRAY_PASSES: readonly Pass[] = [sharePasses, fuseExpressions];
