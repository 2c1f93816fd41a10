// The HDF5 library, on one stored file. This file is loaded on first use.
//
// The library reads synchronously, and storage does not. So a read of bytes that have not been fetched fails, and the
// call that made it is repeated once they are here.
import type { Module } from "h5wasm";
// The package exports only one instance, made for good, which a damaged file could leave broken. Its factory is private.
// @ts-expect-error: the factory has no types beside it.
import instantiate from "../../../../node_modules/h5wasm/dist/esm/hdf5_util.js";
import { damaged } from "../../../base/damage.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { Library } from "../../../memory/libraries.ts";
import { openFile, type StoredFile } from "../../storage/storage.ts";
import { Extents } from "./extents.ts";

export type { Metadata } from "h5wasm";

type H5Module = typeof Module;

/** What we use of Emscripten's file system. */
interface FileSystem {
  readonly ErrnoError: new (code: number) => Error;
  create(path: string): { usedBytes: number; stream_ops: object };
  unlink(path: string): void;
}

interface Instance {
  readonly library: H5Module;
  /** What the library has printed about the current call. */
  readonly complaints: string[];
  /** Each exception that leaves the library leaks a little of its stack. */
  exceptions: number;
}

const PATH = "/stored.h5";
const EIO = 29;
const MOST_EXCEPTIONS = 50;
/** A memory never shrinks, so an instance that grew past this is not kept. */
const LARGEST_KEPT = 96 * MIB;

const H5WASM = new Library(newInstance);

async function newInstance(): Promise<Instance> {
  const complaints: string[] = [];
  const options = { noInitialRun: true, printErr: (line: string) => complaints.push(line) };
  const library = await (instantiate as (options: object) => Promise<H5Module>)(options);
  return { library, complaints, exceptions: 0 };
}

/** Lends the open file to `use`. After a failure the library's state is in doubt, so its instance is dropped. */
export async function withHdf5<T>(stored: StoredFile, use: (file: Hdf5File) => Promise<T>): Promise<T> {
  using reader = openFile(stored);
  using loan = H5WASM.borrow();
  const instance = await loan.instance;
  const { library } = instance;
  using extents = new Extents(reader);
  const files = library.FS as unknown as FileSystem;
  const node = files.create(PATH);
  node.usedBytes = stored.size;
  node.stream_ops = {
    ...node.stream_ops,
    read(_stream: unknown, heap: Int8Array, address: number, length: number, position: number): number {
      const count = Math.max(0, Math.min(length, stored.size - position));
      if (extents.copy(Buffer.from(heap.buffer, address, count), position)) return count;
      throw new files.ErrnoError(EIO);
    },
  };

  const file = new Hdf5File(instance, extents);
  file.id = await file.call(() => succeeded(library.open(PATH, library.H5F_ACC_RDONLY, false, -1, -1)));
  const result = await use(file);
  const isClosed = library.close_file(file.id) >= 0;
  files.unlink(PATH);
  loan.isReusable = isClosed && instance.exceptions < MOST_EXCEPTIONS && library.HEAPU8.length <= LARGEST_KEPT;
  return result;
}

export function succeeded<Status extends number | bigint>(status: Status): Status {
  if (status < 0) throw new Error("the HDF5 library failed");
  return status;
}

export class Hdf5File {
  id = -1n;
  readonly library: H5Module;

  constructor(
    private readonly instance: Instance,
    private readonly extents: Extents,
  ) {
    this.library = instance.library;
  }

  /** @param call May be repeated. The bindings overlook most failures, so it fails if the library printed any. */
  async call<T>(call: (library: H5Module, id: bigint) => T, mayComplain = false): Promise<T> {
    const { complaints } = this.instance;
    this.extents.startCall();
    for (;;) {
      checkStop();
      complaints.length = 0;
      let failure: unknown;
      try {
        const result = call(this.library, this.id);
        if (!this.extents.hasMissed && (mayComplain || !complaints.some(isReadFailure))) return result;
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw damaged("the HDF5 library could not follow it");
        if (String(error).includes("name not defined")) this.instance.exceptions++;
        failure = error;
      }
      if (!this.extents.hasMissed) throw this.#explained(failure);
      await this.extents.fetchMissed();
    }
  }

  /** Makes a call, and tells where in the file its last read began. */
  async trace(call: (library: H5Module, id: bigint) => unknown): Promise<number | undefined> {
    this.extents.lastRead = undefined;
    await this.call(call);
    return this.extents.lastRead;
  }

  /** Lends zeroed memory inside the library. */
  withMemory<T>(bytes: number, use: (address: bigint, contents: () => Buffer) => T): T {
    const address = this.library._malloc(bytes) >>> 0;
    if (address === 0) throw damaged("it asks for more memory than the HDF5 library has");
    const contents = (): Buffer => Buffer.from(this.library.HEAPU8.buffer, address, bytes);
    try {
      contents().fill(0);
      return use(BigInt(address), contents);
    } finally {
      this.library._free(address);
    }
  }

  /** The library prints a stack of errors, whose last is the cause. */
  #explained(failure: unknown): unknown {
    const causes = this.instance.complaints.flatMap((line) => /^ *#\d+: .*?\(\): (.*)/.exec(line)?.[1] ?? []);
    return causes.length > 0
      ? damaged(causes.findLast((cause) => !/plugin|directory/.test(cause)) ?? causes[0])
      : failure;
  }
}

/** The bindings ask every type for its sign, which is an error about the arguments and none about the file. */
function isReadFailure(line: string): boolean {
  return /^ *major: /.test(line) && !/Invalid arguments|Datatype/.test(line);
}
