// The metadata of the messages and the footer that we write.
import type * as Arrow from "apache-arrow";
import { Builder } from "flatbuffers";
import { bytesOf } from "../../../base/bytes.ts";
import { arrowType, loadArrow } from "../../../compute/convert/arrow-export.ts";
import { type DataType, isCategory, type Schema } from "../../../values/types.ts";
import { pandasNote } from "../../tables/pandas.ts";
import { CONTINUATION } from "./format.ts";
import type { Block } from "./messages.ts";
import {
  BlockTable,
  BodyCompression,
  BufferRange,
  type CompressionType,
  DictionaryBatch,
  FieldNode,
  Footer,
  MessageHeader,
  MessageTable,
  MetadataVersion,
  RecordBatch,
} from "./metadata.ts";

export const ALIGNMENT = 8;

export interface BatchLayout {
  readonly length: number;
  readonly nodes: readonly { readonly length: number; readonly missing: number }[];
  readonly buffers: readonly { readonly start: number; readonly length: number }[];
  readonly bodyBytes: number;
  readonly codec: CompressionType | undefined;
}

export function encodeSchema(schema: Schema): Buffer {
  const builder = new Builder();
  return finishMessage(builder, MessageHeader.Schema, addSchema(builder, schema), 0);
}

/** With an id, the batch is that dictionary's values. */
export function encodeBatch({ length, nodes, buffers, bodyBytes, codec }: BatchLayout, dictionaryId?: number): Buffer {
  const builder = new Builder();
  RecordBatch.startNodesVector(builder, nodes.length);
  for (const node of nodes.toReversed()) FieldNode.createFieldNode(builder, BigInt(node.length), BigInt(node.missing));
  const nodeList = builder.endVector();
  RecordBatch.startBuffersVector(builder, buffers.length);
  for (const range of buffers.toReversed())
    BufferRange.createBuffer(builder, BigInt(range.start), BigInt(range.length));
  const bufferList = builder.endVector();
  const compression = codec === undefined ? 0 : BodyCompression.createBodyCompression(builder, codec, 0);

  RecordBatch.startRecordBatch(builder);
  RecordBatch.addLength(builder, BigInt(length));
  RecordBatch.addNodes(builder, nodeList);
  RecordBatch.addBuffers(builder, bufferList);
  RecordBatch.addCompression(builder, compression);
  const batch = RecordBatch.endRecordBatch(builder);
  if (dictionaryId === undefined) return finishMessage(builder, MessageHeader.RecordBatch, batch, bodyBytes);

  DictionaryBatch.startDictionaryBatch(builder);
  DictionaryBatch.addId(builder, BigInt(dictionaryId));
  DictionaryBatch.addData(builder, batch);
  return finishMessage(builder, MessageHeader.DictionaryBatch, DictionaryBatch.endDictionaryBatch(builder), bodyBytes);
}

export function encodeFooter(schema: Schema, dictionaries: readonly Block[], batches: readonly Block[]): Uint8Array {
  const builder = new Builder();
  const table = addSchema(builder, schema);
  const [dictionaryList, batchList] = [dictionaries, batches].map((blocks) => {
    Footer.startRecordBatchesVector(builder, blocks.length);
    for (const { start, metadataBytes, bodyBytes } of blocks.toReversed()) {
      BlockTable.createBlock(builder, BigInt(start), metadataBytes, BigInt(bodyBytes));
    }
    return builder.endVector();
  });
  Footer.startFooter(builder);
  Footer.addVersion(builder, MetadataVersion.V5);
  Footer.addSchema(builder, table);
  Footer.addDictionaries(builder, dictionaryList);
  Footer.addRecordBatches(builder, batchList);
  builder.finish(Footer.endFooter(builder));
  return builder.asUint8Array();
}

function finishMessage(builder: Builder, kind: MessageHeader, header: number, bodyBytes: number): Buffer {
  builder.finish(MessageTable.createMessage(builder, MetadataVersion.V5, kind, header, BigInt(bodyBytes), 0));
  const table = builder.asUint8Array();
  const length = Math.ceil(table.length / ALIGNMENT) * ALIGNMENT;
  return Buffer.concat([bytesOf(Int32Array.of(CONTINUATION, length)), table], 8 + length);
}

/** A category's dictionary has the position of its column for an id. */
function addSchema(builder: Builder, schema: Schema): number {
  const arrow = loadArrow();
  const typeAt = (type: DataType, at: number): Arrow.DataType =>
    isCategory(type) ? arrowType(type, at) : arrowType(withoutCategories(type));
  const fields = schema.fields.map(({ name, type }, at) => new arrow.Field(name, typeAt(type, at), true));
  return arrow.Schema.encode(builder, new arrow.Schema(fields, new Map([["pandas", pandasNote(schema)]])));
}

/** Only a whole column is written as a dictionary. */
function withoutCategories(type: DataType): DataType {
  if (type.kind === "list") return { ...type, item: withoutCategories(type.item) };
  if (type.kind !== "struct") return isCategory(type) ? { kind: "string" } : type;
  return { ...type, fields: type.fields.map((field) => ({ ...field, type: withoutCategories(field.type) })) };
}
