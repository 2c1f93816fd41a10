import { DaskError } from "../../../base/errors.ts";
import { column, literal } from "../../expr/expression.ts";
import { concatRows } from "../concat.ts";
import { whenKnown } from "../deferred.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { Project, unchanged } from "../project.ts";
import { columnNames } from "../schema.ts";

export interface Melting {
  readonly idVars: readonly string[];
  /** By default, all the other columns. */
  readonly valueVars: readonly string[] | undefined;
  readonly varName: string;
  readonly valueName: string;
}

/** All the rows for one column, then all for the next, as in pandas. */
export function melt(input: FrameExpr, { idVars, valueVars, varName, valueName }: Melting): FrameExpr {
  return whenKnown([input], (frame) => {
    const names = valueVars ?? columnNames(frame.schema).filter((name) => !idVars.includes(name));
    if (names.length === 0) throw new DaskError("melt needs at least one column besides idVars.");
    const rowsFor = (name: string): FrameExpr =>
      new Project(frame, [...idVars.map(unchanged), [varName, literal(name)], [valueName, column(name)]], 0);
    return concatRows(names.map(rowsFor));
  });
}
