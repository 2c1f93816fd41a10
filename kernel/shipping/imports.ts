// Modules whose exports travel by name.
const loaders = new Map<string, () => Promise<object>>();

/** Notes a module that every thread can load for itself. */
export function registerImport(specifier: string, _url: string, namespace: object): void {
  provideImport(specifier, () => Promise.resolve(namespace));
}

/** Says how this thread gets a module, if a shipped value ever needs it. */
export function provideImport(specifier: string, load: () => Promise<object>): void {
  loaders.set(specifier, load);
}
