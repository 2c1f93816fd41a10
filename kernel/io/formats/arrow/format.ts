// The constants of Arrow's IPC format.

export const MAGIC = Buffer.from("ARROW1");

/** Begins each message. With a length of 0 after it, it ends a stream. */
export const CONTINUATION = -1;

/** Stands for the size of a buffer that compression would not have made smaller. */
export const NOT_COMPRESSED = -1;

export const EXTENSIONS = [".arrow", ".feather", ".ipc", ".arrows"];

export const DATA_FILES = "**/*.{arrow,feather,ipc,arrows}";
