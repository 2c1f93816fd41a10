// What the writers of CSV and JSON Lines share.
import { bind } from "../../../frame/expr/bind.ts";
import type { Bound } from "../../../frame/expr/bound.ts";
import { Evaluator } from "../../../frame/expr/evaluator.ts";
import { call, column } from "../../../frame/expr/expression.ts";
import type { FrameExpr } from "../../../frame/plan/frame-expr.ts";
import { resetIndex, select } from "../../../frame/plan/reshape.ts";
import type { Field, Schema } from "../../../values/types.ts";
import type { PieceEncoder } from "../../frame-format.ts";
import type { FrameWriteOptions } from "../../frame-writer.ts";
import { checkNames, runChecks } from "../fields/options.ts";
import { type Formatter, Sheet } from "./sheet.ts";
import { visitTiles } from "./tiles.ts";

export interface LineWriteOptions extends FrameWriteOptions {
  /** Writes only these columns, in this order. */
  readonly columns?: readonly string[];
  /** Whether a named index is written, before the columns. It is by default. */
  readonly index?: boolean;
  /** A path that ends in `.gz` implies it. */
  readonly compression?: "gzip";
  /** A pattern for dates and timestamps, as `dt.strftime` takes it. By default they are in ISO 8601. */
  readonly dateFormat?: string;
}

/** The part of a frame that is to be written. */
export function chosenPart(frame: FrameExpr, options: LineWriteOptions): FrameExpr {
  runChecks(options, { columns: checkNames });
  const { columns, index = true } = options;
  const chosen = columns ? select(frame, columns) : frame;
  return index ? chosen : resetIndex(chosen, true);
}

/** An expression for each field's values as they are to be formatted. */
export function bindFields(schema: Schema, dateFormat: string | undefined): Bound[] {
  return schema.fields.map(({ name, type }) => {
    if (type.kind === "ordered") return bind(call("astype", [column(name)], "string"), schema);
    const isFormatted = dateFormat !== undefined && (type.kind === "date" || type.kind === "timestamp");
    return bind(isFormatted ? call("dt.strftime", [column(name)], dateFormat) : column(name), schema);
  });
}

/** An encoder that writes a line for each row. */
export function lineEncoder(
  schema: Schema,
  dateFormat: string | undefined,
  formatterFor: (sheet: Sheet, fields: readonly Field[]) => Formatter,
  write: (bytes: Uint8Array) => void,
): PieceEncoder<null> {
  const expressions = bindFields(schema, dateFormat);
  const evaluator = new Evaluator(expressions);
  const sheet = new Sheet();
  const format = formatterFor(
    sheet,
    schema.fields.map(({ name }, at) => ({ name, type: expressions[at].type })),
  );
  return {
    add(batch) {
      if (batch.length === 0) return;
      visitTiles({ length: batch.length, columns: evaluator.evaluate(batch) }, (run) => {
        sheet.clear();
        write(sheet.bytesOf(format(run)));
      });
    },
    finish: () => null,
    [Symbol.dispose]() {
      sheet[Symbol.dispose]();
      evaluator[Symbol.dispose]();
    },
  };
}
