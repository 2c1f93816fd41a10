// Runs cells, one after another, in this process. The editor's kernel and the CLI each have one session.
import type { QueryContext } from "../api/inspection.ts";
import { display } from "../api/output.ts";
import type { CellError, CellSource } from "../base/messages.ts";
import { defineConditionGuard } from "../base/opaque.ts";
import type { Origin } from "../base/origin.ts";
import type { Source } from "../base/source-maps.ts";
import { checkStop, defineLoopGuard } from "../base/stop.ts";
import { nameScript } from "../shipping/inspector.ts";
import { CellImports } from "./cell-imports.ts";
import { type CellFunction, compileCell } from "./compile-cell.ts";
import { describeFailure, thrown } from "./failures.ts";
import { installHooks } from "./hooks.ts";
import { Loader } from "./loader.ts";
import { parseScript } from "./parse.ts";
import { evaluatePure } from "./pure.ts";
import { importMeta } from "./resolve.ts";
import { CELL_SCRIPT, Variables } from "./variables.ts";
import { awaited, endWaits, iterated, scheduled } from "./waits.ts";

const LAST_VALUE = "_";

/** Enough to reach the user's line from deep inside a package. */
const STACK_FRAMES = 50;

export class Session {
  /** The variables, as the editor's queries see them. */
  readonly context: QueryContext = {
    evaluate: (expression) => evaluatePure(expression, (name) => this.variables.read(name)),
    variables: () => this.variables.values(),
    assign: (name, value) => this.variables.assign(name, value),
  };
  private readonly loader: Loader;
  private readonly variables: Variables;
  private readonly imports: CellImports;
  private runs = 0;
  private statement: (() => Origin) | undefined;

  /** @param path The notebook's absolute path, from which imports are resolved. */
  constructor(path: string, { isDebuggable = false } = {}) {
    this.loader = new Loader(isDebuggable);
    const meta = importMeta(path);
    this.variables = new Variables(meta);
    this.imports = new CellImports(this.loader, this.variables, meta.url);
    this.variables.declare(new Map([[LAST_VALUE, false]]));
    this.variables.initialize(LAST_VALUE);
    Error.stackTraceLimit = STACK_FRAMES;
    defineLoopGuard();
    defineConditionGuard();
    installHooks({
      awaited,
      iterated,
      scheduled,
      thrown,
      exported: (value, scriptName) => {
        this.loader.publish(scriptName);
        return value;
      },
      imported: (parentUrl, specifier) => this.loader.import(String(specifier), parentUrl),
    });
  }

  /**
   * Runs a cell and displays its last expression.
   * @param place Where the cell is in a file, if errors should say so.
   */
  async run({ id, number, code, debugPath }: CellSource, place?: Omit<Source, "cell">): Promise<void> {
    this.statement = undefined;
    const parsed = parseScript(code, `${CELL_SCRIPT}${++this.runs}`, { cell: { id, number }, ...place }, debugPath);
    await awaited(this.imports.refresh());
    const compiled = compileCell(parsed, this.variables);
    const loading = this.imports.load(compiled.requests);
    const imports = await (awaited(loading) as typeof loading);
    checkStop();

    const importedNames = imports.map(({ binding }) => [binding.name, true] as const);
    this.variables.declare(new Map([...importedNames, ...compiled.declared]));
    for (const imported of imports) this.imports.bind(imported);
    for (const name of compiled.declared.keys()) this.imports.unbind(name);

    const cell = this.variables.evaluate(compiled.code, parsed.name) as CellFunction;
    nameScript(parsed.name, cell);
    const value = await cell({
      at: (offset) => {
        this.statement = () => parsed.originAt(offset);
        checkStop();
      },
      initialize: (names, value) => {
        for (const name of names) this.variables.initialize(name);
        return value;
      },
    });
    if (value === undefined) return;
    // A notebook that makes `_` a constant, for lodash say, keeps it.
    if (!this.variables.isConstant(LAST_VALUE)) this.variables.assign(LAST_VALUE, value);
    display(value);
  }

  /** Describes the failure of `run`. */
  explain(error: unknown): CellError {
    return describeFailure(error, this.statement?.());
  }

  /** Ends everything that the user's code is waiting for. */
  stop(): void {
    endWaits();
    this.loader.abandonLoading();
  }
}
