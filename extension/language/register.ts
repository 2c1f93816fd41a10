// Gives cells the editor's language features.
import * as vscode from "vscode";
import { cellAt } from "../cells.ts";
import type { Controller } from "../controller.ts";
import { CELL_LANGUAGE, NOTEBOOK_TYPE } from "../names.ts";
import { LanguageClient, rangeIn } from "./client.ts";
import { Completions, TRIGGERS } from "./completions.ts";
import { registerValueHover } from "./value-hover.ts";
import { reportProblems } from "./problems.ts";
import type { Documented, Place, Signatures } from "./protocol.ts";

const CELLS: vscode.DocumentSelector = { language: CELL_LANGUAGE, notebookType: NOTEBOOK_TYPE };

export function registerLanguage(dist: string, kernels: Controller): vscode.Disposable[] {
  const client = new LanguageClient(dist);
  const { languages } = vscode;
  const locate =
    (request: "definitions" | "references") => async (document: vscode.TextDocument, position: vscode.Position) =>
      (await client.ask(request, document, position))?.flatMap((place) => locationOf(place) ?? []);

  return [
    client,
    reportProblems(client),
    languages.registerCompletionItemProvider(CELLS, new Completions(client, kernels), ...TRIGGERS),
    languages.registerHoverProvider(CELLS, {
      async provideHover(document, position) {
        const info = await client.ask("typeInfo", document, position);
        if (!info) return undefined;
        const code = new vscode.MarkdownString().appendCodeblock(info.code, "typescript");
        return new vscode.Hover([code, markdownOf(info)], rangeIn(document, info));
      },
    }),
    // The later provider is asked first, so a value's hover does not wait for the type checker.
    ...registerValueHover(CELLS, client, kernels),
    languages.registerSignatureHelpProvider(
      CELLS,
      {
        async provideSignatureHelp(document, position) {
          const found = await client.ask("signatures", document, position);
          return found && signatureHelpOf(found);
        },
      },
      { triggerCharacters: ["(", ","], retriggerCharacters: [")"] },
    ),
    languages.registerDefinitionProvider(CELLS, { provideDefinition: locate("definitions") }),
    languages.registerReferenceProvider(CELLS, { provideReferences: locate("references") }),
    languages.registerRenameProvider(CELLS, {
      async prepareRename(document, position) {
        const span = await client.ask("renameSpan", document, position);
        return span && rangeIn(document, span);
      },
      async provideRenameEdits(document, position, name) {
        const edits = new vscode.WorkspaceEdit();
        for (const edit of (await client.ask("rename", document, position, { name })) ?? []) {
          const location = locationOf(edit);
          if (location) edits.replace(location.uri, location.range, edit.text);
        }
        return edits;
      },
    }),
    languages.registerDocumentFormattingEditProvider(CELLS, {
      async provideDocumentFormattingEdits(document, { tabSize, insertSpaces }) {
        const edits = await client.ask("format", document, undefined, { tabSize, insertSpaces });
        return edits?.map((edit) => vscode.TextEdit.replace(rangeIn(document, edit), edit.text));
      },
    }),
  ];
}

function markdownOf({ documentation }: Documented): vscode.MarkdownString {
  return new vscode.MarkdownString(documentation);
}

function locationOf(place: Place): vscode.Location | undefined {
  if ("file" in place) {
    return new vscode.Location(vscode.Uri.file(place.file), new vscode.Position(place.line, place.column));
  }
  const document = cellAt(place.cell)?.document;
  return document && new vscode.Location(document.uri, rangeIn(document, place));
}

function signatureHelpOf({ signatures, activeSignature, activeParameter }: Signatures): vscode.SignatureHelp {
  const described = signatures.map((signature) => ({
    label: signature.code,
    documentation: markdownOf(signature),
    parameters: signature.parameters.map((each) => ({ label: each.code, documentation: markdownOf(each) })),
  }));
  return { signatures: described, activeSignature, activeParameter };
}
