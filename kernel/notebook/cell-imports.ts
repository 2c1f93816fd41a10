import type { Loader } from "./loader.ts";
import type { Binding, Request } from "./module-syntax.ts";
import type { Module } from "./module.ts";
import type { Variables } from "./variables.ts";

export interface Imported {
  readonly binding: Binding;
  module: Module;
}

/** Keeps the variables that cells imported in step with their modules, across writes and edits. */
export class CellImports {
  private readonly byName = new Map<string, Imported>();

  constructor(
    private readonly loader: Loader,
    private readonly variables: Variables,
    private readonly notebookUrl: string,
  ) {}

  /** Loads a cell's imports. Those that their modules do not provide are types, and are left out. */
  async load(requests: readonly Request[]): Promise<Imported[]> {
    const imports: Imported[] = [];
    for (const request of requests) {
      const module = await this.loader.request(request, this.notebookUrl);
      for (const binding of request.variables) if (module.provides(binding)) imports.push({ binding, module });
    }
    return imports;
  }

  bind(imported: Imported): void {
    const { binding, module } = imported;
    this.byName.set(binding.name, imported);
    this.variables.assign(binding.name, module.valueOf(binding));
    module.importers.add(this.update);
  }

  /** For a name that a cell declares anew. */
  unbind(name: string): void {
    this.byName.delete(name);
  }

  /** Loads edited modules again. One that fails does so until it is mended, so that no cell runs its old code. */
  async refresh(): Promise<void> {
    this.loader.forgetEdited();
    const stale = [...this.byName.values()].filter(({ module }) => module.isStale || module.state === "failed");
    for (const url of new Set(stale.map(({ module }) => module.url))) {
      const affected = stale.filter(({ module }) => module.url === url);
      const module = await this.loader.open(url, this.notebookUrl).catch(() => undefined);
      // The file has been removed since its edit.
      if (!module) continue;
      for (const imported of affected) imported.module = module;
      await module.loaded;
      for (const imported of affected) this.bind(imported);
    }
  }

  private readonly update = (): void => {
    for (const { binding, module } of this.byName.values()) {
      if (module.state === "ready") this.variables.assign(binding.name, module.valueOf(binding));
    }
  };
}
