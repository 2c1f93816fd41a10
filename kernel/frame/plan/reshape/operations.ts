import type { Operation } from "../../../graph/operation.ts";
import { TABULATE } from "./describe.ts";
import { EXPLODE } from "./explode.ts";
import { SPREAD } from "./pivot.ts";

export const RESHAPING_OPERATIONS: readonly Operation[] = [EXPLODE, SPREAD, TABULATE];
