// The rewrites that cells and local modules share: Stop, conditions, `import.meta` and `import()`.
import type { AnyNode, ForStatement, Node, Statement } from "acorn";
import { full } from "acorn-walk";
import { LOOP_GUARD } from "../base/stop.ts";
import { guardConditions } from "./conditions.ts";
import type { Edits } from "./edits.ts";
import { hook } from "./hooks.ts";
import type { Parsed } from "./parse.ts";

/** The variable that stands for `import.meta`. */
export const META = "__meta";

const ENDS_IN_SEMICOLON = /^((Expression|Return|Throw|Break|Continue|Debugger|DoWhile)Statement|VariableDeclaration)$/;
const MAY_TAKE_LONG = /^((For(In|Of)?|(Do)?While)Statement|(Call|New|Await|Yield|TaggedTemplate)Expression)$/;
const TIMERS = ["setTimeout", "setInterval", "setImmediate"];

export function instrument(parsed: Parsed, edits: Edits): void {
  const { program, openEnds } = parsed;
  const pass = (node: Node, callee: string): void => edits.wrap(node, ` ${callee}((`, "))");
  const guard = (body: Statement): void => edits.wrap(body, `{\n${LOOP_GUARD}();\n`, " }");

  const visit = (node: AnyNode): void => {
    // A rewrite may start the next statement with a bracket, which would continue this one.
    if (openEnds.has(node.end) && ENDS_IN_SEMICOLON.test(node.type)) edits.wrap(node, "", ";");
    switch (node.type) {
      case "ForOfStatement":
        if (node.await) pass(node.right, hook("iterated"));
        return guard(node.body);
      case "ForStatement":
        // A top-level loop is always guarded, so that Stop keeps what it has assigned.
        return isTight(node) && !program.body.includes(node) ? undefined : guard(node.body);
      case "ForInStatement":
      case "WhileStatement":
      case "DoWhileStatement":
      case "CatchClause":
        return guard(node.body);
      case "AwaitExpression":
        return pass(node.argument, hook("awaited"));
      case "ThrowStatement":
        return pass(node.argument, hook("thrown"));
      case "CallExpression":
        if (node.callee.type === "Identifier" && TIMERS.includes(node.callee.name)) pass(node, hook("scheduled"));
        return;
      case "MetaProperty":
        if (node.meta.name === "import") edits.replace(node.start, node.end, META);
        return;
      case "ImportExpression": {
        const load = hook("imported", "(_, ...__args) => import(__args[0], __args[1])");
        return edits.replace(node.start, node.start + "import".length, `${load}.bind(undefined, ${META}.url)`);
      }
      default:
    }
  };
  for (const statement of program.body) if (!isDisposer(statement)) full(statement, visit);
  guardConditions(parsed, edits);
}

/**
 * Whether a loop counts and does nothing but arithmetic. A guard would be most of its cost, and it ends by itself.
 * If that takes too long, Stop terminates it.
 */
function isTight({ test, update, body }: ForStatement): boolean {
  let isArithmetic = true;
  full(body, (node: AnyNode) => {
    if (MAY_TAKE_LONG.test(node.type) && !isMathCall(node)) isArithmetic = false;
  });
  return isArithmetic && Boolean(update) && test?.type === "BinaryExpression";
}

function isMathCall(node: AnyNode): boolean {
  const owner = node.type === "CallExpression" && node.callee.type === "MemberExpression" && node.callee.object;
  return owner && owner.type === "Identifier" && owner.name === "Math";
}

/** The helper that TypeScript emits for `using`. It has to run its loop to the end, above all after Stop. */
function isDisposer(node: AnyNode): boolean {
  const id = node.type === "VariableDeclaration" ? node.declarations[0].id : undefined;
  return id?.type === "Identifier" && id.name === "__disposeResources";
}
