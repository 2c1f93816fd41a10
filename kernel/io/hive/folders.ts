// How Hive's layout writes a column's value as a folder, as in sales/year=2024/part.0.parquet.
import { basename } from "node:path";
import { unescape } from "node:querystring";
import { DaskError, quote } from "../../base/errors.ts";
import { parentOf, type Place } from "../storage/backends/place.ts";

export type FolderValue = readonly [column: string, value: string | null];

const MISSING = "__HIVE_DEFAULT_PARTITION__";
/** In bytes, on every common file system. */
const LONGEST_NAME = 255;

/** The folder above any that name values. */
export function topFolder(folder: Place): Place {
  while (basename(folder.path).indexOf("=") > 0 && parentOf(folder).path !== folder.path) folder = parentOf(folder);
  return folder;
}

export function parseFolder(folder: string): FolderValue | undefined {
  const equals = folder.indexOf("=");
  if (equals < 1) return undefined;
  const value = folder.slice(equals + 1);
  return [unescape(folder.slice(0, equals)), value === MISSING ? null : unescape(value)];
}

const escapeAll = (text: string): string => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");

/**
 * The name has no separator, no wildcard and nothing that Windows refuses, and other programs decode it.
 * @param escapes Picks further characters of the value to escape.
 */
export function folderName([column, value]: FolderValue, escapes?: (character: string, at: number) => boolean): string {
  const nameWithout = (unsafe: RegExp): string => {
    // Readers pass over what begins with "_" or ".", and take some words for a missing value.
    const name = column.replace(unsafe, escapeAll).replace(/^[_.]/, escapeAll);
    if (value === null) return `${name}=${MISSING}`;
    const isReserved = /^(null|__HIVE_DEFAULT_PARTITION__)$/i.test(value);
    const characters = Array.from(value, (character, at) =>
      (isReserved && at === 0) || escapes?.(character, at)
        ? escapeAll(character)
        : character.replace(unsafe, escapeAll),
    );
    return `${name}=${characters.join("").replace(/\.$/, escapeAll)}`;
  };
  // Letters beyond ASCII take three times the room when escaped, so they stay as they are where room is short.
  const name = [/[^\w.-]/gu, /[^\w.\-\u{a0}-\u{10ffff}]/gu]
    .map(nameWithout)
    .find((each) => Buffer.byteLength(each) <= LONGEST_NAME);
  if (name !== undefined) return name;
  throw new DaskError(
    `The value ${quote(`${value?.slice(0, 40)}…`)} of ${quote(column)} is too long for a folder's name, which may ` +
      `have ${LONGEST_NAME} bytes. Partition on a shorter column.`,
  );
}

/** Gives each value one folder, which differs from all others even on a disk that ignores case, as most laptops' do. */
export class FolderNames {
  readonly #names = new Map<string, string>();
  /** The values that hold each name, with its case folded. */
  readonly #holders = new Map<string, string>();

  /** @param kept Folders that stay, so that new rows join them however they are written. */
  constructor(kept: Iterable<string>) {
    for (const name of kept) {
      const parsed = parseFolder(name);
      if (parsed) this.#remember(parsed, name);
    }
  }

  nameOf(value: FolderValue): string {
    const known = this.#names.get(JSON.stringify(value));
    if (known !== undefined) return known;
    let name = folderName(value);
    const holder = this.#holders.get(fold(name));
    if (holder !== undefined) {
      const held = [...holder];
      name = folderName(value, (character, at) => character !== held[at]);
    }
    this.#remember(value, name);
    return name;
  }

  #remember(value: FolderValue, name: string): void {
    this.#names.set(JSON.stringify(value), name);
    this.#holders.set(fold(name), value[1] ?? "");
  }
}

const fold = (name: string): string => name.normalize().toLowerCase();
