// A PDF, a DOCX, a web page or one record of a collection, opened as the text that the model read.

import * as vscode from "vscode";

import type { Hit } from "../../../plugin-api/typescript/eventlens";
import type { Server } from "./server";

export const SCHEME = "eventlens";

export function provideExtractedText(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      async provideTextDocumentContent(uri, token) {
        const params = { path: uri.with({ scheme: "file" }).fsPath, id: uri.query || null, with_text: true };
        return (await server.request("eventlens/document", params, token)).text;
      },
    }),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document.uri.scheme === SCHEME && document.languageId !== "plaintext") {
        void vscode.languages.setTextDocumentLanguage(document, "plaintext");
      }
    }),
  );
}

/** The file itself if its text is what the model reads. */
export function uriOf(path: string, record?: string | null): vscode.Uri {
  const file = vscode.Uri.file(path);
  if (record && record !== path) return file.with({ scheme: SCHEME, query: record });
  return /\.(pdf|docx|x?html?)$/i.test(path) ? file.with({ scheme: SCHEME }) : file;
}

export async function openExtracted(chosen?: vscode.Uri): Promise<void> {
  const filters = { Documents: ["pdf", "docx", "html", "htm"] };
  const file = chosen ?? (await vscode.window.showOpenDialog({ filters }))?.[0];
  if (file) await vscode.window.showTextDocument(file.with({ scheme: SCHEME }));
}

export async function openHit({ path, id, line, column, event }: Hit): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uriOf(path, id));
  // A record's line is the one in its collection.
  const start = id === path ? new vscode.Position(line - 1, column - 1) : document.positionAt(event.trigger.start);
  const end = document.positionAt(document.offsetAt(start) + event.trigger.text.length);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, end) });
}
