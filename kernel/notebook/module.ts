import { unknownName } from "../base/errors.ts";
import type { Binding } from "./module-syntax.ts";

export type Namespace = Record<string, unknown>;

/** A module as its importers see it. They copy its exports into variables, and copy again when it says so. */
export class Module {
  /** The local modules that this one has imported. */
  readonly dependencies = new Set<Module>();
  readonly importers = new Set<() => void>();
  /** The import that this module's own loading waits for. Following these finds a cycle. */
  waitingFor: Module | undefined;
  loaded: Promise<void> = Promise.resolve();
  state: "loading" | "ready" | "failed" = "loading";
  /** Whether its file, or that of a dependency, has changed since it was read. */
  isStale = false;
  /** Lists the exports that have a value by now. */
  readExports: () => Iterable<[string, unknown]> = () => [];

  constructor(
    readonly url: string,
    readonly namespace: Namespace = Object.defineProperty({}, Symbol.toStringTag, { value: "Module" }),
  ) {}

  /** Brings the namespace and every importer up to date. */
  publish(): void {
    let hasChanged = false;
    for (const [name, value] of this.readExports()) {
      if (Object.hasOwn(this.namespace, name) && Object.is(this.namespace[name], value)) continue;
      Object.defineProperty(this.namespace, name, { value, enumerable: true, writable: true, configurable: true });
      hasChanged = true;
    }
    if (hasChanged) for (const update of this.importers) update();
  }

  waitsFor(other: Module | undefined): boolean {
    return this === other || (this.waitingFor?.waitsFor(other) ?? false);
  }

  provides({ imported }: Binding): boolean {
    return imported === undefined || Object.hasOwn(this.namespace, imported);
  }

  valueOf({ imported }: Binding): unknown {
    return imported === undefined ? this.namespace : this.namespace[imported];
  }

  /** A module that is still loading, as part of a cycle, cannot tell yet what it lacks. */
  check(bindings: readonly Binding[], specifier: string): void {
    const missing = bindings.find((binding) => binding.isUsed && !this.provides(binding));
    if (!missing || this.state === "loading") return;
    const hint = `It is imported from ${JSON.stringify(specifier)}.`;
    throw unknownName("export", missing.imported as string, Object.keys(this.namespace), hint);
  }
}
