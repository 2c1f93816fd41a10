// The outer variables of revived functions. Each function reads a copy of its own, and an assignment updates them all.
import { DaskError } from "../base/errors.ts";
import { type Blank, blankFunction } from "./compile.ts";
import type { Code, Variable } from "./format.ts";
import { lostWrite } from "./guard.ts";

interface Cell {
  value: unknown;
  isSet: boolean;
  readonly readers: ((value: unknown) => void)[];
}

export class Variables {
  private readonly moduleCells = new Map<string, Cell>();
  /** For each variable of a call, the texts of the functions that use it. */
  private readonly users = new Map<string, Set<string>>();

  /** @param isShared Whether the functions serve many tasks, and so must leave the program's variables alone. */
  constructor(private readonly isShared: boolean) {}

  /** In the result, `set` gives a variable its first value, unless it is a module's and has one already. */
  bind(code: Code, variables: readonly Variable[]): Blank {
    const assigned = Object.create(null) as object;
    const names = variables.map(({ name }) => name);
    const blank = blankFunction(code, names, assigned);
    const cells = variables.map((variable, position) => {
      const cell = this.cellOf(variable, code);
      cell.readers.push((value) => blank.set(position, value));
      if (code.assigned.includes(variable.name)) {
        const set = (value: unknown): void => {
          this.checkAssignment(variable);
          assign(cell, value);
        };
        Object.defineProperty(assigned, variable.name, { get: () => cell.value, set });
      }
      return cell;
    });
    const set = (position: number, value: unknown): void => {
      if (cells[position].isSet) blank.set(position, cells[position].value);
      else assign(cells[position], value);
    };
    return { ...blank, set };
  }

  private cellOf({ owner, declaration }: Variable, code: Code): Cell {
    const cell = this.moduleCells.get(declaration) ?? { value: undefined, isSet: false, readers: [] };
    if (!this.isShared || owner === "call") {
      this.users.set(declaration, (this.users.get(declaration) ?? new Set<string>()).add(code.text));
    } else if (owner === "module") {
      this.moduleCells.set(declaration, cell);
    }
    return cell;
  }

  /** V8 shows a closure's values, but not whether two closures have them from the same call. */
  private checkAssignment({ name, owner, declaration }: Variable): void {
    if (this.isShared && owner === "program") throw lostWrite(`assign to \`${name}\``);
    if ((this.users.get(declaration)?.size ?? 0) <= 1) return;
    throw new DaskError(
      `\`${name}\` cannot be assigned here: several closures use it, and each got a copy of its own when they travelled ` +
        "between threads. Keep the value in a property of an object that they share.",
    );
  }
}

function assign(cell: Cell, value: unknown): void {
  cell.value = value;
  cell.isSet = true;
  for (const read of cell.readers) read(value);
}
