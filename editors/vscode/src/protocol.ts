// What the language server adds to LSP. The daemon's own API has generated types.

import type { Range } from "vscode-languageclient";

export interface Mark {
  text: string;
  range: Range;
  score: number;
}

export interface Argument extends Mark {
  role: string;
}

/** An event. Its own text and range are those of its trigger. */
export interface Annotation extends Mark {
  id: string;
  type: string;
  label: string;
  corrected: boolean;
  arguments: Argument[];
}

/** A frame, at its trigger. A role's text is its value, and its range is that of its first evidence. */
export interface FrameAnnotation extends Mark {
  type: string;
  label: string;
  roles: Argument[];
}

export interface Annotations {
  uri: string;
  version: number;
  events: Annotation[];
  frames: FrameAnnotation[];
  total: number;
  complete: boolean;
  error: string | null;
}

/** The argument of the command `eventlens.pick`. */
export interface Choices {
  title: string;
  items: { description: string; command: { title: string; command: string; arguments: unknown[] } }[];
}
