export { crc32c, xxHash32 } from "./checksums";
export { decodeLz4 } from "./lz4";
export { encodeLz4, encodeSnappy } from "./lz77";
export { decodeSnappy } from "./snappy";
