// Finds the messages of an Arrow file or stream.
import { damaged, Unreadable } from "../../../base/damage.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { type FileReader, readRange } from "../../storage/storage.ts";
import { CONTINUATION, MAGIC } from "./format.ts";
import {
  type BlockTable,
  CheckedBytes,
  DictionaryBatch,
  Footer,
  MessageHeader,
  MessageTable,
  MetadataVersion,
  RecordBatch,
  required,
  SchemaTable,
} from "./metadata.ts";
import { parseSchema, type StoredSchema } from "./schema.ts";

/** Where a message is: its metadata, and then its body. */
export interface Block {
  readonly start: number;
  readonly metadataBytes: number;
  readonly bodyBytes: number;
}

export interface Message extends Block {
  readonly kind: MessageHeader;
  readonly table: MessageTable;
}

/** For each id, the batches that make up the dictionary: the first, and its deltas. */
export type Dictionaries = readonly { readonly id: number; readonly blocks: readonly Block[] }[];

export interface BatchBlock extends Block {
  readonly rows: number;
  readonly isCompressed: boolean;
  readonly dictionaries: Dictionaries;
}

export interface Contents extends StoredSchema {
  readonly batches: readonly BatchBlock[];
  /** The names of the fields that have a value in some row. */
  readonly filled: ReadonlySet<string>;
}

const LARGEST_METADATA = 256 * MIB;
const MOST_ROWS = 2 ** 31 - 1;
/** How many messages of a remote file are fetched at once. */
const AT_ONCE = 32;

export async function readContents(reader: FileReader): Promise<Contents> {
  const start = await readRange(reader, 0, 8);
  if (start.toString("latin1", 0, 4) === "FEA1") {
    throw new Unreadable("It is Feather version 1. Save it again with pyarrow, which writes version 2.");
  }
  if (MAGIC.equals(start.subarray(0, MAGIC.length))) return readFile(reader);
  if (start.length === 8 && start.readInt32LE(0) === CONTINUATION) return readStream(reader);
  throw new Unreadable("It does not begin as an Arrow file or stream does.");
}

async function readFile(reader: FileReader): Promise<Contents> {
  const end = reader.file.size - MAGIC.length - 4;
  const tail = await readRange(reader, Math.max(0, end), MAGIC.length + 4);
  if (!MAGIC.equals(tail.subarray(4))) throw damaged("it has no footer");
  const length = tail.readUInt32LE(0);
  const footer = Footer.getRootAsFooter(new CheckedBytes(await readMetadata(reader, end - length, length)));
  const builder = new ContentsBuilder(parseSchema(required(footer.schema())));
  const blocks = [
    ...Array.from({ length: footer.dictionariesLength() }, (_, at) =>
      blockOf(footer.dictionaries(at), MessageHeader.DictionaryBatch),
    ),
    ...Array.from({ length: footer.recordBatchesLength() }, (_, at) =>
      blockOf(footer.recordBatches(at), MessageHeader.RecordBatch),
    ),
  ];
  // Blocks that overlap could make a small file stand for any amount of work.
  blocks
    .toSorted((a, b) => a.start - b.start)
    .reduce((last, { start, metadataBytes, bodyBytes }) => {
      if (start < last || bodyBytes < 0) throw damaged("its batches overlap");
      return start + metadataBytes + bodyBytes;
    }, 0);
  for (let at = 0; at < blocks.length; at += AT_ONCE) {
    checkStop();
    const some = blocks.slice(at, at + AT_ONCE);
    const messages = await Promise.all(some.map((block) => readMessage(reader, block)));
    messages.forEach((message, i) => {
      if (message.kind !== some[i].kind || message.bodyBytes !== some[i].bodyBytes) {
        throw damaged("its footer does not match its batches");
      }
      builder.add(message);
    });
  }
  return builder.contents;
}

function blockOf(table: BlockTable | null, kind: MessageHeader): Block & { kind: MessageHeader } {
  const block = required(table);
  return {
    kind,
    start: Number(block.offset()),
    metadataBytes: block.metaDataLength(),
    bodyBytes: Number(block.bodyLength()),
  };
}

/** A stream without its end mark would pass for a shorter one, so it is refused. */
async function readStream(reader: FileReader): Promise<Contents> {
  let builder: ContentsBuilder | undefined;
  for (let start = 0; ;) {
    checkStop();
    const prefix = await readRange(reader, start, 8);
    if (prefix.length < 8 || prefix.readInt32LE(0) !== CONTINUATION) throw damaged("its stream has no end mark");
    const length = prefix.readUInt32LE(4);
    if (length === 0 && start + 8 < reader.file.size) throw damaged("there is more after the end of its stream");
    if (length === 0) return required(builder).contents;
    const message = await readMessage(reader, { start, metadataBytes: 8 + length });
    if (builder) builder.add(message);
    else builder = new ContentsBuilder(parseSchema(headerOf(message, MessageHeader.Schema, new SchemaTable())));
    start += message.metadataBytes + message.bodyBytes;
  }
}

export async function readMessage(
  reader: FileReader,
  { start, metadataBytes }: Omit<Block, "bodyBytes">,
): Promise<Message> {
  const bytes = await readMetadata(reader, start, metadataBytes);
  const table = MessageTable.getRootAsMessage(
    new CheckedBytes(bytes.subarray(bytes.readInt32LE(0) === CONTINUATION ? 8 : 4)),
  );
  if (![MetadataVersion.V4, MetadataVersion.V5].includes(table.version())) throw damaged("its version is not 4 or 5");
  const bodyBytes = Number(table.bodyLength());
  if (bodyBytes < 0 || start + metadataBytes + bodyBytes > reader.file.size) throw damaged("a batch runs past its end");
  return { start, metadataBytes, bodyBytes, kind: table.headerType(), table };
}

function headerOf<Header>(message: Message, kind: MessageHeader, blank: Header): Header {
  if (message.kind !== kind) throw damaged("it has a message that is out of place");
  return required(message.table.header(blank) as Header | null);
}

/** A record batch, or the one that holds a dictionary's values. */
export function batchOf(message: Message): RecordBatch {
  if (message.kind === MessageHeader.RecordBatch) return headerOf(message, message.kind, new RecordBatch());
  return required(headerOf(message, MessageHeader.DictionaryBatch, new DictionaryBatch()).data());
}

function readMetadata(reader: FileReader, start: number, length: number): Promise<Buffer> {
  if (start < 0 || length < 0 || start + length > reader.file.size) throw damaged("its metadata runs past its end");
  if (length > LARGEST_METADATA) throw new Unreadable(`Its metadata is larger than ${formatBytes(LARGEST_METADATA)}.`);
  return readRange(reader, start, length);
}

export function rowsIn(batch: RecordBatch): number {
  const rows = Number(batch.length());
  if (rows < 0 || rows > MOST_ROWS) throw damaged(`a batch has ${rows} rows`);
  return rows;
}

/** A delta only adds entries, so the batches before it may as well have it too. They then share one dictionary. */
class ContentsBuilder {
  readonly contents: Contents & { batches: BatchBlock[]; filled: Set<string> };
  readonly #current = new Map<number, { id: number; blocks: Block[] }>();
  #dictionaries: Dictionaries | undefined;

  constructor(schema: StoredSchema) {
    this.contents = { ...schema, batches: [], filled: new Set() };
  }

  add(message: Message): void {
    const { start, metadataBytes, bodyBytes } = message;
    const block = { start, metadataBytes, bodyBytes };
    if (message.kind === MessageHeader.RecordBatch) return this.#addBatch(block, batchOf(message));
    const header = headerOf(message, MessageHeader.DictionaryBatch, new DictionaryBatch());
    const id = Number(header.id());
    if (header.isDelta()) {
      required(this.#current.get(id)).blocks.push(block);
    } else {
      this.#current.set(id, { id, blocks: [block] });
      this.#dictionaries = undefined;
    }
  }

  #addBatch(block: Block, batch: RecordBatch): void {
    const [rows, nodes] = [rowsIn(batch), batch.nodesLength()];
    if (this.contents.fields.some(({ node }) => node >= nodes || Number(batch.nodes(node)?.length()) !== rows)) {
      throw damaged("its columns differ in length");
    }
    const { fields, filled } = this.contents;
    for (const { name, node } of fields) {
      if (!filled.has(name) && Number(batch.nodes(node)?.nullCount()) !== rows) filled.add(name);
    }
    const dictionaries = (this.#dictionaries ??= [...this.#current.values()]);
    this.contents.batches.push({ ...block, rows, isCompressed: batch.compression() !== null, dictionaries });
  }
}
