// Coloured spans and their labels. Inlay hints would not do, since VS Code cuts those of a line at
// 43 characters, and a paragraph is often one line.

import * as vscode from "vscode";

import type { Annotation, Annotations } from "./protocol";
import { asRange } from "./text";

const KINDS = ["trigger", "participant", "place", "time"] as const;
type Kind = (typeof KINDS)[number];

/** A label's size, as a share of the text's. */
const SCALE = 0.72;
/** Labels stand above their words in lines that are this many times as high as the text. */
const ROOMY = 2;

interface Span {
  kind: Kind;
  range: vscode.Range;
  labels: Set<string>;
}

export class Decorations implements vscode.Disposable {
  private readonly labels = vscode.window.createTextEditorDecorationType({});
  private readonly colours = KINDS.map((kind) => ({ kind, type: colourType(kind) }));

  draw(editor: vscode.TextEditor, annotations: Annotations): void {
    if (annotations.version !== editor.document.version) return;
    const show = vscode.workspace.getConfiguration("eventlens", editor.document).get<string>("show");
    const spans = show === "nothing" ? [] : spansOf(annotations.events);
    for (const { kind, type } of this.colours) {
      editor.setDecorations(type, spans.filter((span) => span.kind === kind).map((span) => span.range));
    }
    const place = hasRoomAbove(editor.document) ? labelsAbove : labelsInLine;
    editor.setDecorations(this.labels, show === "labels" ? place(spans) : []);
  }

  clear(editor: vscode.TextEditor): void {
    [this.labels, ...this.colours.map(({ type }) => type)].forEach((type) => editor.setDecorations(type, []));
  }

  dispose(): void {
    [this.labels, ...this.colours.map(({ type }) => type)].forEach((type) => type.dispose());
  }
}

// The API has no field for some styles, but passes on whatever follows `textDecoration`.
function colourType(kind: Kind): vscode.TextEditorDecorationType {
  const colour = (part: string): string => `var(--vscode-eventlens-${kind}-${part})`;
  return vscode.window.createTextEditorDecorationType({
    textDecoration: `none; background: ${colour("background")}; box-shadow: 0 1.5px ${colour("foreground")}`,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

/** In the order of the text. Words that several events share are one span with all their roles. */
function spansOf(events: Annotation[]): Span[] {
  const spans = new Map<string, Span>();
  const add = (kind: Kind, range: vscode.Range, label: string): void => {
    const key = JSON.stringify([kind, range]);
    spans.set(key, { kind, range, labels: (spans.get(key)?.labels ?? new Set<string>()).add(label) });
  };
  for (const event of events) {
    add("trigger", asRange(event.range), event.label);
    for (const { role, range } of event.arguments) {
      const name = role.toLowerCase();
      add(name === "place" || name === "time" ? name : "participant", asRange(range), role);
    }
  }
  return [...spans.values()].sort((a, b) => a.range.start.compareTo(b.range.start));
}

function hasRoomAbove(document: vscode.TextDocument): boolean {
  const editor = vscode.workspace.getConfiguration("editor", document);
  const height = editor.get<number>("lineHeight", 0);
  // Below 8, the setting is a multiple of the font's size, and from there on it is in pixels.
  return (height < 8 ? height : height / editor.get<number>("fontSize", 14)) >= ROOMY;
}

function label(span: Span, style: string): vscode.ThemableDecorationAttachmentRenderOptions {
  return {
    contentText: [...span.labels].join(", "),
    color: new vscode.ThemeColor(`eventlens.${span.kind}.foreground`),
    fontWeight: span.kind === "trigger" ? "bold" : "normal",
    textDecoration: `none; font-size: ${SCALE}em; white-space: pre; pointer-events: none; ${style}`,
  };
}

/** They take no room in the line, so the text neither moves nor runs past the edge. */
function labelsAbove(spans: Span[]): vscode.DecorationOptions[] {
  let taken = { line: -1, column: 0 };
  return spans.map((span) => {
    const { start } = span.range;
    const shift = start.line === taken.line ? Math.max(0, taken.column - start.character) : 0;
    const before = label(span, `position: absolute; transform: translate(${(shift / SCALE).toFixed(1)}ch, -1.35em)`);
    taken = { line: start.line, column: start.character + shift + SCALE * ((before.contentText?.length ?? 0) + 1) };
    return { range: span.range, renderOptions: { before } };
  });
}

function labelsInLine(spans: Span[]): vscode.DecorationOptions[] {
  return spans.map((span) => ({ range: span.range, renderOptions: { after: label(span, "margin: 0 0.3em") } }));
}
