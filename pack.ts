// Packs the build as a VSIX in the root. All that it needs is bundled in dist/, so it carries no dependencies.
import { createVSIX } from "@vscode/vsce";

await createVSIX({ dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false });
