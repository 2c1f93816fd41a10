// The constants of Arrow's IPC format.

export const MAGIC = Buffer.from("ARROW1");

/** Begins each message. With a length of 0 after it, it ends a stream. */
export const CONTINUATION = -1;

export const METADATA_VERSION = { v4: 3, v5: 4 } as const;

export const MESSAGE = { schema: 1, dictionary: 2, batch: 3 } as const;

/** In the order of the format's enumeration. */
export const CODECS = ["lz4", "zstd"] as const;

/** Stands for the size of a buffer that compression would not have made smaller. */
export const NOT_COMPRESSED = -1;

/** In the order of the format's union of types. */
export const TYPES = [
  ...["none", "null", "int", "float", "binary", "utf8", "bool", "decimal", "date", "time", "timestamp", "interval"],
  ...["list", "struct", "union", "fixed_size_binary", "fixed_size_list", "map", "duration", "large_binary"],
  ...["large_utf8", "large_list", "run_end_encoded", "binary_view", "utf8_view", "list_view", "large_list_view"],
] as const;

export const EXTENSIONS = [".arrow", ".feather", ".ipc", ".arrows"];

export const DATA_FILES = "**/*.{arrow,feather,ipc,arrows}";
