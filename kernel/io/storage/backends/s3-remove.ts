// Removes objects from S3, many at a time.
import { createHash } from "node:crypto";
import { DeleteObjectsCommand, type DeleteObjectsRequest } from "@aws-sdk/client-s3";
import { DaskError, quote } from "../../../base/errors.ts";
import type { Place } from "./place.ts";
import { Transient, withRetries } from "./requests.ts";
import { addressOf, isTransientCode, sendOnce } from "./s3-client.ts";

const MOST_AT_ONCE = 1000;

/** The places are in one bucket. */
export async function remove(places: readonly Place[]): Promise<void> {
  for (let start = 0; start < places.length; start += MOST_AT_ONCE) {
    let Objects = places.slice(start, start + MOST_AT_ONCE).map((place) => ({ Key: addressOf(place).Key }));
    await withRetries(async () => {
      const { Errors = [] } = await sendOnce("remove", places[start], (client, { Bucket, RequestPayer }) =>
        client.send(deleteCommand({ Bucket, RequestPayer, Delete: { Objects, Quiet: true } })),
      );
      // The request succeeds even if some of its keys fail. Some services count a key that is gone among those.
      const failed = Errors.filter(({ Code }) => Code !== "NoSuchKey");
      if (failed.length === 0) return;
      Objects = Objects.filter(({ Key }) => failed.some((each) => each.Key === Key));
      const lasting = failed.find(({ Code = "" }) => !isTransientCode(Code));
      const { Key = "", Code } = lasting ?? failed[0];
      const message = `Cannot remove the key ${quote(Key)} (${Code}).`;
      throw lasting || Objects.length === 0 ? new DaskError(message) : new Transient(message);
    });
  }
}

/** Every service takes Content-MD5 for this request, and many take no other checksum. The SDK sends only its CRC. */
function deleteCommand(input: DeleteObjectsRequest): DeleteObjectsCommand {
  const command = new DeleteObjectsCommand(input);
  command.middlewareStack.add(
    (next) => (args) => {
      const request = args.request as { headers: Record<string, string>; body: string };
      const others = Object.entries(request.headers).filter(([name]) => !/^x-amz-(sdk-)?checksum-/i.test(name));
      const digest = createHash("md5").update(request.body).digest("base64");
      request.headers = { ...Object.fromEntries(others), "content-md5": digest };
      return next(args);
    },
    { step: "build", priority: "low" },
  );
  return command;
}
