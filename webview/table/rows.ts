// Where a table's rows come from: the view itself, or the kernel while it still has the rest.
import { chooseRows } from "../../kernel/base/tables.ts";
import type { RowChoice, RowPage, TableView } from "../../kernel/base/views.ts";
import type { Host } from "../host.ts";

export interface Rows extends RowPage {
  /** Whether only the view's own rows were looked at, and the table has more. */
  readonly isPartial: boolean;
  /** Why the kernel did not answer. */
  readonly problem?: string;
}

export async function rowsOf(view: TableView, choice: RowChoice, { ask }: Host): Promise<Rows> {
  const { rows, totalRows, handle } = view;
  const isAtHand = choice.filter === "" && !choice.sort && choice.start + choice.count <= rows.length;
  const needsKernel = choice.isExact || (rows.length < totalRows && !isAtHand);
  if (!ask || handle === undefined) return ownRows(view, choice);
  if (!needsKernel) return { ...ownRows(view, choice), ...(isAtHand && { matching: totalRows, isPartial: false }) };
  try {
    return { ...(await ask("rows", { handle, ...choice })), isPartial: false };
  } catch (error) {
    return { ...ownRows(view, choice), problem: (error as Error).message };
  }
}

function ownRows({ columns, rows, totalRows }: TableView, choice: RowChoice): Rows {
  const order = chooseRows(columns, rows.length, (column) => rows.map((row) => row[column]), choice);
  const page = order.slice(choice.start, choice.start + choice.count).map((row) => rows[row]);
  return { rows: page, matching: order.length, isPartial: rows.length < totalRows };
}
