// Makes objects in S3, large ones in parts. An object appears only once it is whole.
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CopyObjectCommand,
  CreateMultipartUploadCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  UploadPartCommand,
  UploadPartCopyCommand,
} from "@aws-sdk/client-s3";
import { MIB } from "../../../base/sizes.ts";
import type { StoredFile } from "./backend.ts";
import type { Place } from "./place.ts";
import { mapAtOnce, StopWatcher } from "./requests.ts";
import { addressOf, S3Error, send } from "./s3-client.ts";

const UPLOADED_PART = 8 * MIB;
const COPIED_PART = 256 * MIB;
/** S3's own limit. */
const MOST_PARTS = 10_000;
const PARTS_AT_ONCE = 4;

interface Part {
  readonly UploadId: string | undefined;
  readonly PartNumber: number;
}

export async function upload(place: Place, size: number, read: (start: number, end: number) => Buffer): Promise<void> {
  using stop = new StopWatcher();
  const { signal } = stop;
  const options = { abortSignal: signal };
  if (size <= UPLOADED_PART) {
    const input = { ...addressOf(place), Body: read(0, size), ContentLength: size };
    await send("write", place, (s3) => s3.send(new PutObjectCommand(input), options), signal);
    return;
  }
  await inParts(place, size, UPLOADED_PART, async (part, start, end) => {
    const input = { ...addressOf(place), ...part, Body: read(start, end) };
    return (await send("write", place, (s3) => s3.send(new UploadPartCommand(input), options), signal)).ETag;
  });
}

/** The server does the copying. */
export async function copy(file: StoredFile, to: Place): Promise<void> {
  const CopySource = file.path.slice("s3://".length).split("/").map(encodeURIComponent).join("/");
  if (file.size <= COPIED_PART) {
    await send("write", to, (s3, address) => s3.send(new CopyObjectCommand({ ...address, CopySource })));
    return;
  }
  await inParts(to, file.size, COPIED_PART, async (part, start, end) => {
    const input = { ...addressOf(to), ...part, CopySource, CopySourceRange: `bytes=${start}-${end - 1}` };
    return (await send("write", to, (s3) => s3.send(new UploadPartCopyCommand(input)))).CopyPartResult?.ETag;
  });
}

/** @param sendPart Gives the part's ETag. */
async function inParts(
  place: Place,
  size: number,
  usualPart: number,
  sendPart: (part: Part, start: number, end: number) => Promise<string | undefined>,
): Promise<void> {
  const partSize = Math.max(usualPart, Math.ceil(size / MOST_PARTS));
  const starts = Array.from({ length: Math.ceil(size / partSize) }, (_, at) => at * partSize);
  const { UploadId } = await send("write", place, (s3, address) => s3.send(new CreateMultipartUploadCommand(address)));
  try {
    const Parts = await mapAtOnce(starts, PARTS_AT_ONCE, async (start, at) => {
      const PartNumber = at + 1;
      return { PartNumber, ETag: await sendPart({ UploadId, PartNumber }, start, Math.min(size, start + partSize)) };
    });
    await send("write", place, (s3, address) =>
      s3.send(new CompleteMultipartUploadCommand({ ...address, UploadId, MultipartUpload: { Parts } })),
    );
  } catch (error) {
    // The first failure is the one to report.
    await abortUpload(place, addressOf(place).Key, UploadId).catch(() => {});
    throw error;
  }
}

async function abortUpload(place: Place, Key: string | undefined, UploadId: string | undefined): Promise<void> {
  await send("clean up", place, (s3, address) =>
    s3.send(new AbortMultipartUploadCommand({ ...address, Key, UploadId })),
  );
}

/** The parts that a killed worker has sent are invisible, yet are charged for. Not everyone may list them. */
export async function abortUploads(folder: Place): Promise<void> {
  try {
    const { Uploads = [] } = await send("clean up", folder, (s3, { Key, ...bucket }) =>
      s3.send(new ListMultipartUploadsCommand({ ...bucket, Prefix: `${Key}/` })),
    );
    for (const { Key, UploadId } of Uploads) await abortUpload(folder, Key, UploadId);
  } catch (error) {
    if (!(error instanceof S3Error)) throw error;
  }
}
