// TypeScript follows a variable within one module. One that cells share is followed in each of them.
import type ts from "typescript";
import type { CellSpan, Edit, Place } from "../protocol.ts";
import type { Site } from "./features.ts";

type Find<Found> = (path: string, position: number) => readonly Found[] | undefined;

/** With these, a rename stops at an import or export, and `{ a }` becomes `{ a: b }`. */
const LOCALLY: ts.UserPreferences = { providePrefixAndSuffixTextForRename: true };

export function references(site: Site): Place[] {
  const found = acrossCells(site, (path, position) => site.service.getReferencesAtPosition(path, position));
  return found.flatMap((reference) => site.project.placeOf(reference) ?? []);
}

export function renameEdits(site: Site, newName: string): (Edit & CellSpan)[] {
  const { project, service, path, position } = site;
  const info = service.getRenameInfo(path, position, { ...LOCALLY, allowRenameOfImportPath: false });
  if (!info.canRename) throw new Error(info.localizedErrorMessage);
  const found = acrossCells(site, (path, at) => service.findRenameLocations(path, at, false, false, LOCALLY));
  return found.flatMap((location) => {
    const place = project.placeOf(location);
    if (place && "file" in place) throw new Error(`This name also appears in ${place.file}. Rename it there.`);
    return place ? { ...place, text: `${location.prefixText ?? ""}${newName}${location.suffixText ?? ""}` } : [];
  });
}

function acrossCells<Found extends ts.DocumentSpan>(site: Site, find: Find<Found>): readonly Found[] {
  const { project, module, path, position } = site;
  const found = find(path, position) ?? [];
  const starts = new Set(found.filter(({ fileName }) => fileName === path).map(({ textSpan }) => textSpan.start));
  const shared = [...module.links].find(([, { offset }]) => starts.has(offset));
  if (!shared) return found;
  const [name, { owner }] = shared;
  return project.modules.flatMap((other) => {
    const link = other.links.get(name);
    if (link?.owner !== owner || !other.syntax.text.includes(name)) return [];
    return find(other.path, link.offset)?.filter(({ fileName }) => fileName === other.path) ?? [];
  });
}
