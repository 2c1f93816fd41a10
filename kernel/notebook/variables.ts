// The variables that cells share. They are real `let` bindings, so V8 compiles their uses to slot accesses and shows
// them in `[[Scopes]]`, and they are not globals, so they cannot disturb the kernel or a package.
//
// A scope cannot grow. Each cell that brings new names therefore adds a scope inside the last one, and hands back a
// direct `eval` that sees them all. Declaring a name again assigns to its one binding, which earlier functions see.
import { runInThisContext } from "node:vm";
import { META } from "./instrument.ts";

/** The start of a cell script's name, by which shipping knows a cell's functions. */
export const CELL_SCRIPT = "dask-ts-cell:";

/** The object through which a function reaches a variable that a later cell declares, in a scope that it cannot see. */
const LATER = "__later";

/** A debugger labels a scope with its function's name, and a key gives one without binding it. */
const named = (name: string, code: string): string => `({ "${name}": ${code} })["${name}"]`;

const INNERMOST_EVAL = named("dask-ts", "(__code) => eval(__code)");

type Evaluate = (code: string) => unknown;

interface Variable {
  isConstant: boolean;
  /** Ends the time in which a use of the variable is a ReferenceError. */
  readonly initialize: () => void;
  read?: () => unknown;
  write?: (value: unknown) => void;
}

/** The code for the functions that read and write a variable of a later cell. Until then, it gives `undefined`. */
export function laterAccessors(name: string): { get: string; set: string } {
  return { get: `${LATER}.get_${name}`, set: `${LATER}.set_${name}` };
}

export class Variables {
  /** The names that a function of any cell so far uses. */
  readonly captured = new Set<string>();
  private readonly variables = new Map<string, Variable>();
  private readonly expected = new Set<string>();
  private innermost: Evaluate;

  constructor(meta: object) {
    const code = `"use strict"; (function (${META}, ${LATER}) { return ${INNERMOST_EVAL}; })`;
    const open = runInThisContext(code, `${CELL_SCRIPT}scope`) as (meta: object, later: object) => Evaluate;
    this.innermost = open(meta, {});
  }

  has(name: string): boolean {
    return this.variables.has(name);
  }

  isConstant(name: string): boolean {
    return this.variables.get(name)?.isConstant ?? false;
  }

  evaluate(code: string, scriptName = `${CELL_SCRIPT}scope`): unknown {
    return this.innermost(`${code}\n//# sourceURL=${scriptName}`);
  }

  /** Notes that a function names a variable which no cell has declared yet. */
  expect(name: string): void {
    this.expected.add(name);
  }

  /** @param names Whether each name is a constant, in the order in which they will be initialized. */
  declare(names: ReadonlyMap<string, boolean>): void {
    const fresh = [...names.keys()].filter((name) => !this.has(name));
    if (fresh.length > 0) this.addScope(fresh);
    for (const [name, isConstant] of names) this.get(name).isConstant = isConstant;
    for (const name of fresh.filter((name) => this.expected.delete(name))) {
      const { get, set } = laterAccessors(name);
      this.evaluate(`${get} = () => ${name}; ${set} = (__value) => { ${name} = __value; };`);
    }
  }

  initialize(name: string): void {
    this.get(name).initialize();
  }

  read(name: string): unknown {
    const variable = this.get(name);
    variable.read ??= this.evaluate(`() => ${name}`) as () => unknown;
    return variable.read();
  }

  values(): Map<string, unknown> {
    const values = new Map<string, unknown>();
    for (const name of this.variables.keys()) {
      try {
        values.set(name, this.read(name));
      } catch {
        // Its declaration has failed, or has not run yet.
      }
    }
    return values;
  }

  assign(name: string, value: unknown): void {
    const variable = this.get(name);
    variable.initialize();
    variable.write ??= this.evaluate(`(__value) => { ${name} = __value; }`) as (value: unknown) => void;
    variable.write(value);
  }

  private get(name: string): Variable {
    const variable = this.variables.get(name);
    if (!variable) throw new ReferenceError(`${name} is not defined`);
    return variable;
  }

  /** The scope is a generator that pauses before each `let`, so a declaration that failed leaves no `undefined`. */
  private addScope(names: readonly string[]): void {
    const lets = names.map((name) => `let ${name}; yield;`).join(" ");
    const scope = named(names.join(", "), `function* () { yield ${INNERMOST_EVAL}; ${lets} }`);
    const steps = this.evaluate(`${scope}()`) as Generator<Evaluate>;
    this.innermost = steps.next().value as Evaluate;
    let initialized = 0;
    names.forEach((name, position) => {
      const initialize = (): void => {
        for (; initialized <= position; initialized++) steps.next();
      };
      this.variables.set(name, { isConstant: false, initialize });
    });
  }
}
