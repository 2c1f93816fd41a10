import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

/** The kernel's folders from top to bottom. A folder imports only from the rows below its own. */
const ROWS = [
  ["entry"],
  ["notebook"],
  ["api"],
  ["io", "convert", "report"],
  ["array", "frame", "bag", "delayed"],
  ["plan"],
  ["executors", "diagnostics"],
  ["scheduler"],
  ["graph", "shipping"],
  ["compute"],
  ["values"],
  ["memory"],
  ["base"],
];

const forbid = (files, regex, message) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
});

const kernelRows = ROWS.flatMap((row, depth) =>
  row.map((folder) => {
    const above = [...ROWS.slice(0, depth + 1).flat(), "extension", "webview"].filter((other) => other !== folder);
    const regex = `^(vscode$|(\\.\\./)+(${above.join("|")})/)`;
    return forbid([`kernel/${folder}/**`], regex, `kernel/${folder} imports only from the rows below it.`);
  }),
);

/** Elsewhere an arena only allocates arrays, or is handed to the compute layer. */
const ADDRESSES = [
  "TSTypeReference[typeName.name='Arena'][typeArguments]",
  "NewExpression[callee.name='Arena'][typeArguments]",
  "MemberExpression[property.name=/^(addressOf|copyIn|copyOut)$/]",
  "MemberExpression[object.name=/^(arena|scratch)$/][property.name!=/^(allocate|workspace|child|clear)$/][computed=false]",
  "ImportDeclaration[source.value=/compute.(\\w+.kernels|runtime.(operand|column-inputs))\\.ts$/][importKind!='type']",
];

export default defineConfig(
  { ignores: ["dist", ".cache", ".vscode-test", "test/install/consumer/*.?js"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ["**/*.ts"],
    ignores: ["test/**", "**/assembly/**"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", varsIgnorePattern: "^_" }] } },
  // A cell's last expression is its output.
  { files: ["**/*.dask.ts"], rules: { "@typescript-eslint/no-unused-expressions": "off" } },
  // AssemblyScript has number literals exact to 64 bits and `void` as a type argument, and TypeScript allows its `@inline` only in a class.
  {
    files: ["**/assembly/**"],
    rules: {
      "no-loss-of-precision": "off",
      // The host assigns to exported globals.
      "prefer-const": "off",
      "@typescript-eslint/no-extraneous-class": "off",
      "@typescript-eslint/no-invalid-void-type": "off",
    },
  },
  // These classes get methods from a table, and an interface of the same name declares them.
  {
    files: ["kernel/api/**"],
    rules: {
      "@typescript-eslint/no-unsafe-declaration-merging": "off",
      "@typescript-eslint/no-empty-object-type": ["error", { allowInterfaces: "with-single-extends" }],
    },
  },
  kernelRows,
  {
    files: ["kernel/**"],
    ignores: ["kernel/compute/**", "kernel/io/formats/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...ADDRESSES.map((selector) => ({ selector, message: "Only compute/ and the decoders use addresses." })),
      ],
    },
  },
  forbid(
    ["extension/**", "webview/**"],
    "/kernel/(?!base/(messages|views|tables|sizes)\\.ts$|notebook/format\\.ts$)",
    "The editor knows the kernel by its messages, its views and the cell format alone.",
  ),
);
