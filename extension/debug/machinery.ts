// Keeps what the cell compiler adds out of the debugger's panes.

/** The body of a response of the Debug Adapter Protocol. */
export interface Answer {
  scopes?: { name: string }[];
  variables?: { readonly name: string }[];
  /** Of an exception. */
  readonly details?: { stackTrace?: string };
}

const OUR_SCOPE = "Closure (dask-ts)";
/** The kernel names the scope of a cell's variables by their list. */
const LIST_OF_NAMES = /^Closure \((.*, .*)\)$/;
const OUR_VARIABLE = /^__(cell|code|copies|later|link|meta)$/;

export function hideMachinery(answer: Answer | undefined): void {
  if (!answer) return;
  answer.scopes &&= answer.scopes
    .filter(({ name }) => name !== OUR_SCOPE)
    .map((scope) => ({ ...scope, name: scope.name.replace(LIST_OF_NAMES, "$1") }));
  answer.variables &&= answer.variables.filter(({ name }) => !OUR_VARIABLE.test(name));
  // This text is mostly the kernel's frames, and has no source maps. The Call Stack pane has the user's.
  delete answer.details?.stackTrace;
}
