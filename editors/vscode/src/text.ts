// Small conversions between the server's text and the editor's.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** For lists and the status bar, where `$(name)` would be an icon. */
export function withoutIcons(text: string): string {
  return oneLine(text).replaceAll("$(", "\\$(");
}

/** For notifications, where `[text](command:…)` would be a link. */
export function withoutLinks(text: string): string {
  return oneLine(text).replaceAll("](", "] (");
}
