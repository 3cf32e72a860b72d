// Generated from the Rust types of eventlens-plugin-api. Do not edit.

/** The parameters and the result of each request. */
export interface Requests {
  "eventlens/hello": { params: Hello; result: Welcome };
  "eventlens/extract": { params: Extract; result: Document };
  "eventlens/ask": { params: Ask; result: Answers };
  "eventlens/paraphrase": { params: Paraphrase; result: Paraphrased };
  "eventlens/prompt": { params: Prompt; result: Prompted };
  "eventlens/document": { params: GetDocument; result: Document };
  "eventlens/query": { params: Query; result: Page };
  "eventlens/streamQuery": { params: StreamQuery; result: Exported };
  "eventlens/export": { params: Export; result: Exported };
  "eventlens/subscribe": { params: Subscribe; result: Subscribed };
  "eventlens/unsubscribe": { params: Unsubscribe; result: Done };
  "eventlens/watch": { params: Watch; result: Folder };
  "eventlens/unwatch": { params: Unwatch; result: Done };
  "eventlens/ontologies": { params: ListOntologies; result: Ontologies };
  "eventlens/status": { params: GetStatus; result: Status };
  "eventlens/openBuffer": { params: OpenBuffer; result: Done };
  "eventlens/changeBuffer": { params: ChangeBuffer; result: Done };
  "eventlens/focusBuffer": { params: FocusBuffer; result: Done };
  "eventlens/saveBuffer": { params: SaveBuffer; result: Done };
  "eventlens/closeBuffer": { params: CloseBuffer; result: Done };
  "eventlens/correct": { params: Correct; result: Correction };
  "eventlens/undo": { params: Undo; result: Correction };
  "eventlens/corrections": { params: ListCorrections; result: Corrections };
  "eventlens/incidents": { params: ListIncidents; result: Incidents };
  "eventlens/subscribeIncidents": { params: SubscribeIncidents; result: SubscribedIncidents };
  "eventlens/correctIncidents": { params: CorrectIncidents; result: IncidentCorrection };
  "eventlens/incidentCorrections": { params: ListIncidentCorrections; result: IncidentCorrections };
  "eventlens/undoIncidentCorrection": { params: UndoIncidentCorrection; result: IncidentCorrection };
  "eventlens/stop": { params: Stop; result: Done };
}

/** The parameters of each notification from the daemon. */
export interface Notifications {
  "eventlens/bufferEvents": BufferEvents;
  "eventlens/bufferFrames": BufferFrames;
  "eventlens/changed": Changed;
  "eventlens/subscriptionEnded": SubscriptionEnded;
  "eventlens/incidentsChanged": IncidentsChanged;
  "eventlens/matched": Matched;
  "$/progress": Progress;
}

/** Checks the protocol version and chooses this connection's offsets. It is optional. */
export interface Hello {
  protocol?: number | null;
  offsets?: Unit;
}

/** What offsets and columns count. Ends are exclusive. */
export type Unit = "utf-8" | "utf-16" | "code-points";

export interface Welcome {
  protocol: number;
  version: string;
  /** When the daemon's program file was written, in milliseconds since 1970. */
  built: number;
  pid: number;
}

/** Finds the events in a text, or only the arguments of given triggers. */
export interface Extract {
  text: string;
  triggers?: Array<GivenTrigger> | null;
  ontology?: OntologyChoice | null;
  /** A shipped model's name, or a model's folder. */
  model?: string | null;
  progress?: Token | null;
}

export interface GivenTrigger {
  type: string;
  start: number;
  end: number;
}

export type OntologyChoice = string | { toml: string; };

/** A name that a client gives to a request, or to its progress. */
export type Token = number | string;

/** A document's events, in the order of their triggers. */
export interface Document {
  id: string;
  language: string;
  date?: string | null;
  /** The version that these events belong to, if the document is an open buffer. */
  version?: number | null;
  /** What the offsets point into, if `with_text` was set. */
  text?: string | null;
  events: Array<Event>;
  /** The first of `frames`. */
  frame?: Frame | null;
  /** One for each disaster or attack that it reports, with the main one first. */
  frames: Array<Frame>;
}

export interface Event {
  /** Stays the same while the document's id, the event's type and its sentence do. */
  id: string;
  type: string;
  /** From 0 to 1. It is 1 where the trigger was given. */
  score: number;
  trigger: Mention;
  /** Absent where the trigger was given. */
  modality?: Modality | null;
  arguments: Array<Argument>;
  /** The day that its `time` argument names, as `2018-01-23`. */
  date?: string | null;
  /** The same for all mentions of one incident in a document. Absent in a `part` of a buffer. */
  incident?: number | null;
  /** Whether a user has accepted, changed or added it. */
  corrected?: boolean;
}

export interface Mention {
  text: string;
  start: number;
  end: number;
}

/** Whether the text says that an event took place. */
export type Modality = "actual" | "generic" | "other";

export interface Argument {
  role: string;
  text: string;
  start: number;
  end: number;
  score: number;
  /** For a pronoun, the name that it stands for. Absent in a `part` of a buffer. */
  refers_to?: Mention | null;
}

/** What a document says of one disaster or attack, with one value a role. */
export interface Frame {
  /** The coarse type, such as `storm`. */
  type: string;
  /** Its name in the `disaster` ontology, such as `storm.cyclone`. */
  subtype: string;
  /** From 0 to 1. */
  score: number;
  trigger: Mention;
  roles: FrameRoles;
}

/** Null where the document does not say. */
export interface FrameRoles {
  time?: FrameValue | null;
  place?: FrameValue | null;
  casualties?: FrameValue | null;
  after_effects?: FrameValue | null;
  reason?: FrameValue | null;
  participant?: FrameValue | null;
}

/** A number of people that the text does not state is absent, which is not the same as 0. */
export interface FrameValue {
  /** In the document's own words. */
  value: string;
  /** The mentions that it rests on, in the order of the text. */
  evidence: Array<Mention>;
  /** For `time`, the day as `2018-01-23`. */
  date?: string | null;
  dead?: number | null;
  injured?: number | null;
  missing?: number | null;
  /** Which of the numbers the text gives as a lower bound. */
  at_least?: Array<Harm>;
}

export type Harm = "dead" | "injured" | "missing";

/** Asks any question about one event. Give `text` or `path`, and `event` or `trigger`. */
export interface Ask {
  question: string;
  text?: string | null;
  /** With `id`, as in `eventlens/document`. */
  path?: string | null;
  id?: string | null;
  /** An event's id. */
  event?: string | null;
  trigger?: GivenTrigger | null;
  ontology?: OntologyChoice | null;
  model?: string | null;
}

/** In the order of the text. There are none if the words near the trigger give no answer. */
export interface Answers {
  answers: Array<Answer>;
}

export interface Answer {
  text: string;
  start: number;
  end: number;
  score: number;
}

/** Says each sentence of a text in other words, with a language model. */
export interface Paraphrase {
  text: string;
  /** With a seed the words are sampled, and another seed gives others. Without, the likeliest are taken. */
  seed?: number | null;
  /** A language model's absolute path or hub name. */
  llm?: string | null;
  progress?: Token | null;
}

export interface Paraphrased {
  sentences: Array<ParaphrasedSentence>;
}

export interface ParaphrasedSentence {
  original: Mention;
  paraphrase?: string | null;
  /** Why there is no paraphrase. */
  failure?: string | null;
}

/** Finds arguments by prompting a language model: zero-shot, or few-shot with `examples`. */
export interface Prompt {
  text: string;
  /** Without these, `model` finds the triggers. */
  triggers?: Array<GivenTrigger> | null;
  examples?: Array<WorkedExample>;
  ontology?: OntologyChoice | null;
  model?: string | null;
  /** A language model's absolute path or hub name. */
  llm?: string | null;
  progress?: Token | null;
}

/** An event with all of its arguments. Its other roles are shown as having no answer. */
export interface WorkedExample {
  text: string;
  trigger: GivenTrigger;
  arguments: Array<GivenArgument>;
}

export interface GivenArgument {
  role: string;
  start: number;
  end: number;
}

export interface Prompted {
  events: Array<PromptedEvent>;
}

export interface PromptedEvent {
  type: string;
  trigger: Mention;
  /** At most one a role. An answer that is not in the text is left out. */
  arguments: Array<PromptedArgument>;
  /** Why its questions were not answered. */
  failure?: string | null;
}

export interface PromptedArgument {
  role: string;
  text: string;
  start: number;
  end: number;
}

/** Gets a document's events: from an open buffer, else from the index, else by reading the file. */
export interface GetDocument {
  /** The `uri` or `path` of a buffer, or the absolute path of a file. */
  path: string;
  /** Which document, in a file that holds several. The default is the first. */
  id?: string | null;
  with_text?: boolean;
  progress?: Token | null;
}

/** Lists the events that meet every condition, in the order in which their files were first indexed. */
export interface Query {
  /** Each must be in the event's sentence or arguments. Case and accents do not count. */
  words?: string;
  /** Any of these types, or their subtypes. */
  types?: Array<string>;
  roles?: Array<RoleFilter>;
  /** Any of these globs must match the file or a folder above it. A relative one matches at any depth. */
  paths?: Array<string>;
  /** Leaves out events, arguments and frames that score less. */
  min_score?: number | null;
  /** The first and the last day, as `2018-01-23`, that an event's `date` may be. */
  since?: string | null;
  until?: string | null;
  /** Asks for the events that have no `date`: alone, or as well as those within `since` and `until`. */
  undated?: boolean;
  /** The default is 100 and the most is 10,000. An export or a stream has neither. */
  limit?: number | null;
  /** The `next` of the page before. */
  after?: string | null;
}

/** Asks for an argument. */
export interface RoleFilter {
  /** The default is any role. */
  role?: string | null;
  /** Words that it must hold, in this order. With none, any argument in the role will do. */
  text?: string;
}

export interface Page {
  hits: Array<Hit>;
  /** Present if there may be more. */
  next?: string | null;
  /** How many events `since` and `until` left out for having no date. Only the first page says. */
  undated?: number | null;
}

export interface Hit {
  path: string;
  /** The document's id: its path, unless the file holds several. */
  id: string;
  /** Where the trigger starts. Both count from 1. */
  line: number;
  column: number;
  sentence: string;
  event: Event;
  /** The frame that draws on this sentence, if one does. */
  frame?: Frame | null;
}

/** Sends each document that a query matches in an `eventlens/matched`, by path, and then answers. */
export interface StreamQuery {
  query: Query;
  token: Token;
}

export interface Exported {
  documents: number;
  events: number;
  /** With all mentions of one incident in a document counted once. */
  distinct_events?: number;
  /** How many events `since` and `until` left out for having no date. */
  undated?: number | null;
  content?: string | null;
}

/** Writes the results of a query, or one document, in a format of the command line. */
export interface Export {
  /** `text`, `jsonl`, `csv`, `brat` or `html`. */
  format: string;
  query?: Query | null;
  /** With `id`, as in `eventlens/document`. */
  path?: string | null;
  id?: string | null;
  /** Include each document's text in JSONL. */
  with_text?: boolean;
  /** The absolute path of a file to write, or of a folder for brat. Without it, the result has `content`. */
  output?: string | null;
  progress?: Token | null;
}

/** Asks for an `eventlens/changed` for each change to the index. */
export interface Subscribe {
  /** Start after this one. The default is now. */
  cursor?: string | null;
}

export interface Subscribed {
  subscription: number;
  cursor: string;
}

/** Ends a subscription. */
export interface Unsubscribe {
  subscription: number;
}

/** The result of a request that has nothing to tell. */
export type Done = Record<string, never>;

/** Watches a folder until `eventlens/unwatch`, across restarts. It answers before the folder is indexed. */
export interface Watch {
  /** Absolute. */
  path: string;
}

export interface Folder {
  path: string;
  state: FolderState;
  /** Why it is polled, if it is. */
  polling?: string | null;
  ontology?: string | null;
  model?: string | null;
  files: number;
  events: number;
  /** With all mentions of one incident in a document counted once. */
  distinct_events?: number;
  failed: number;
  queue: number;
  problem?: string | null;
}

export type FolderState = "scanning" | "indexing" | "ready" | "blocked" | "offline" | "missing";

/** Stops watching a folder, and takes its files out of the index. */
export interface Unwatch {
  path: string;
}

/** Lists the built-in ontologies and those of the watched folders. */
export interface ListOntologies {
  /** List only the one that applies to this buffer or file. */
  path?: string | null;
}

export interface Ontologies {
  ontologies: Array<Ontology>;
}

export interface Ontology {
  name: string;
  description: string;
  types: Array<EventType>;
}

export interface EventType {
  name: string;
  description: string;
  roles: Array<Role>;
}

export interface Role {
  name: string;
  question: string;
}

/** Reports the daemon's folders, queue, failed files and models. */
export type GetStatus = Record<string, never>;

export interface Status {
  pid: number;
  version: string;
  folders: Array<Folder>;
  /** Files that are waiting or being read. */
  queue: number;
  /** Editor and API requests that are at the model. */
  requests: number;
  /** At most 1,000, by path. Each folder has the full count. */
  failed: Array<FailedFile>;
  /** Files that were indexed in spite of something, such as damage or an unclear date. At most 1,000. */
  warnings: Array<FailedFile>;
  /** The model for folders and requests that name no other. */
  model: string;
  /** The models in memory. One is loaded when it is first needed. */
  loaded: Array<string>;
  /** The model that is being downloaded, exported or loaded. */
  loading?: string | null;
  /** How many passages and event windows have gone through a model since the daemon started. */
  passes: number;
  /** Faults of the index and the cache. */
  problems: Array<string>;
}

export interface FailedFile {
  path: string;
  reason: string;
}

/** Opens a buffer, or replaces the one with this `uri`. `eventlens/bufferEvents` follows. */
export interface OpenBuffer {
  /** Any name that is unique on this connection. */
  uri: string;
  /** The file that it stands for. Its watched folder chooses the ontology and the model. */
  path?: string | null;
  /** Which document of that file, if it holds several. */
  id?: string | null;
  /** Whether the text is Markdown. The default goes by the extension of `path`. */
  markdown?: boolean | null;
  version: number;
  text: string;
  /** What is on screen. */
  focus?: Span | null;
  ontology?: OntologyChoice | null;
  model?: string | null;
}

export interface Span {
  start: number;
  end: number;
}

/** Edits a buffer and drops the work on its last version. If an edit does not fit, none applies. */
export interface ChangeBuffer {
  uri: string;
  /** Must be higher than the last. */
  version: number;
  /** Each applies to the text that the one before it left. */
  edits: Array<Edit>;
  /** What is on screen. The default is what was on screen before. */
  focus?: Span | null;
}

export interface Edit {
  /** What to replace. The default is the whole text. */
  span?: Span | null;
  text: string;
}

/** Says what is on screen now, so that it comes first if the buffer's events are not complete. */
export interface FocusBuffer {
  uri: string;
  focus: Span;
}

/** Says that a buffer has been saved, so that its corrections quote the saved text from now on. */
export interface SaveBuffer {
  uri: string;
}

/** Closes a buffer and drops the work on it. */
export interface CloseBuffer {
  uri: string;
}

/** Corrects one event, given as `event` or `trigger`. Open buffers and the index follow. */
export interface Correct {
  /** With `id`, as in `eventlens/document`. */
  path: string;
  id?: string | null;
  /** The version of the buffer that the offsets are for. With another, the request fails. */
  version?: number | null;
  action: Action;
  /** An event's id. */
  event?: string | null;
  /** Where the event's trigger is, or for `mark-trigger`, where it is to be. */
  trigger?: Span | null;
  /** For `change-type` and `mark-trigger`. */
  type?: string | null;
  /** With `argument`, for `mark-argument` and `remove-argument`. */
  role?: string | null;
  argument?: Span | null;
  /** Where to keep corrections if no folder above the document has them or is watched. The default is the document's own folder. */
  workspace?: string | null;
}

export type Action = "change-type" | "mark-trigger" | "remove-argument" | "accept" | "reject" | "mark-argument";

/** All that the user has said about one event. */
export interface Correction {
  id: string;
  /** The file that has its text, or that last had it. */
  path: string;
  /** The document's id, in a file that holds several. */
  document?: string | null;
  ontology: string;
  /** That of its last step. */
  action: Action;
  type: string;
  /** The trigger's words and their sentence, as they were last seen. */
  words: string;
  sentence: string;
  /** Absent if the text is gone. */
  trigger?: Mention | null;
  /** Where it starts, as in a hit. */
  line?: number | null;
  column?: number | null;
  /** The text of each argument that the user gave and that is gone. */
  lost_arguments: Array<string>;
}

/** Takes back the last step of a correction, and gives the correction as it was before that. */
export interface Undo {
  /** With `id`, a buffer or document. Or the folder that has the corrections. */
  path: string;
  id?: string | null;
  /** A correction's id. The default is the latest of those that `eventlens/corrections` lists. */
  correction?: string | null;
}

/** Lists corrections from the oldest, also those whose text is gone. */
export interface ListCorrections {
  /** With `id`, a buffer or document. Or a folder, for all of its documents. */
  path: string;
  id?: string | null;
}

export interface Corrections {
  corrections: Array<Correction>;
}

/** Lists the incidents of the watched folders, the latest first and the undated last, or counts them. */
export interface ListIncidents {
  /** The first day to keep, as `2018-01-23`. */
  since?: string | null;
  /** The last day to keep. */
  until?: string | null;
  /** Lists those with no date: alone, or as well as those within `since` and `until`. */
  undated?: boolean;
  /** Any of these types, or their subtypes. */
  types?: Array<string>;
  /** The roles are `place` and `actor`. A place also matches all that the aliases put within it. */
  roles?: Array<RoleFilter>;
  /** Gives totals in the place of rows. */
  count_by?: Array<Grouping>;
  /** A table of aliases to use besides those of the folders. */
  aliases?: string | null;
  /** The default is 100 and the most is 10,000. */
  limit?: number | null;
  /** The `next` of the page before. */
  after?: string | null;
}

export type Grouping = "type" | "place" | "day" | "month" | "year" | "region" | "week" | "dated";

export interface Incidents {
  incidents: Array<Incident>;
  totals: Array<Total>;
  /** How many incidents match, on all pages. */
  count: number;
  /** How many more match but for having no date. */
  undated: number;
  next?: string | null;
}

/** A number of people that no report states is null, which is not the same as 0. */
export interface Incident {
  /** That of its earliest report. */
  id: string;
  /** The day that it happened, as `2018-01-23`. */
  date?: string | null;
  /** A report's words for when. */
  time?: string | null;
  /** A report's words for where, with aliases replaced. */
  place?: string | null;
  /** The name that it is counted under, and then each place that the aliases put round that. */
  within: Array<string>;
  type: string;
  subtype: string;
  /** The latest toll. */
  dead?: number | null;
  injured?: number | null;
  missing?: number | null;
  /** Which of the three are lower bounds. */
  at_least: Array<Harm>;
  /** The lowest and the highest that any report gives. */
  dead_range?: Array<number> | null;
  injured_range?: Array<number> | null;
  missing_range?: Array<number> | null;
  actors: Array<string>;
  /** The ids of the documents, the earliest first. */
  sources: Array<string>;
  /** Their number, with copies of one story counted once. */
  independent_sources: number;
  /** Other rows that were kept apart for want of proof. */
  may_be_same: Array<string>;
  /** The fields that the user has fixed. */
  fixed: Array<IncidentField>;
  /** The ids of the corrections that bear on it. */
  corrections: Array<string>;
  /** For each field, the report that gave its value comes first. */
  evidence: Array<Evidence>;
}

export type IncidentField = "type" | "date" | "place" | "dead" | "injured" | "missing" | "actors";

/** What one report says of one field. */
export interface Evidence {
  field: IncidentField;
  /** The document's id. */
  source: string;
  /** The id of this one of the document's reports. */
  report: string;
  path: string;
  /** From 1. */
  line: number;
  page?: number | null;
  text: string;
  sentence: string;
}

/** Each toll is the sum over the incidents that state one. */
export interface Total {
  /** One for each of `count_by`, which gains `dated` where a date filter would hide the undated. */
  keys: Array<Key>;
  incidents: number;
  dead?: number | null;
  injured?: number | null;
  missing?: number | null;
}

export interface Key {
  by: Grouping;
  /** `undated` or `unknown` where the incidents have none. */
  value: string;
}

/** Has `eventlens/incidentsChanged` sent from now on, until `eventlens/unsubscribe`. */
export type SubscribeIncidents = Record<string, never>;

export interface SubscribedIncidents {
  subscription: number;
}

/** Stores a correction of the table, which holds as reports arrive and models change. */
export interface CorrectIncidents {
  action: IncidentAction;
  /** Each is the id of a row, or the id or path of a document. `split` takes documents or `Evidence.report`s. */
  targets: Array<string>;
  /** For `fix`. */
  values?: Array<FixedValue>;
}

export type IncidentAction = "fix" | "merge" | "split" | "reject";

export interface FixedValue {
  field: IncidentField;
  /** Empty for unknown. Actors are divided by `|`, and a toll may start with `at least`. */
  value: string;
}

export interface IncidentCorrection {
  id: string;
  action: IncidentAction;
  values: Array<FixedValue>;
  /** The file that stores it. */
  path: string;
  /** The documents, as that file names them. */
  sources: Array<string>;
  /** Of the first of them. */
  sentence: string;
}

/** Lists the corrections of the table, the oldest first. */
export type ListIncidentCorrections = Record<string, never>;

export interface IncidentCorrections {
  corrections: Array<IncidentCorrection>;
}

/** Takes back a correction of the table. */
export interface UndoIncidentCorrection {
  correction: string;
}

/** Stops the daemon, after answering. */
export type Stop = Record<string, never>;

/** Drops a request's work. The request then fails as cancelled, unless it has finished. */
export interface Cancel {
  id: Token;
}

/** A buffer's events. Parts may come first: the edited sentences, then what is on screen, then any other stretch as the model finishes it. The whole comes last, unless another version overtakes it. */
export interface BufferEvents {
  uri: string;
  version: number;
  /** These replace the events whose triggers start in this stretch. Absent for the whole buffer. */
  part?: Span | null;
  events: Array<Event>;
  /** Why there are none. */
  error?: Failure | null;
}

export interface Failure {
  code: number;
  /** For a person to read. It may end with a line that starts with `help:`. */
  message: string;
}

/** A buffer's frames, with the main one first. They follow the whole of its events, unless those have an error. */
export interface BufferFrames {
  uri: string;
  version: number;
  frames: Array<Frame>;
}

/** A change to the index. */
export interface Changed {
  subscription: number;
  /** Subscribe with this to resume after this change, even across restarts. */
  cursor: string;
  kind: ChangeKind;
  path: string;
  /** The document's id. A failure belongs to the whole file, and has its path here. */
  id: string;
  /** Those that an indexed document has when this is sent. */
  frames: Array<Frame>;
}

export type ChangeKind = "indexed" | "removed" | "failed";

/** The daemon has ended a subscription. */
export interface SubscriptionEnded {
  subscription: number;
  /** That of the last change that was sent. */
  cursor: string;
  error: Failure;
}

/** Rows have appeared, changed or gone. */
export interface IncidentsChanged {
  subscription: number;
  changed: Array<Incident>;
  /** The ids of rows that are gone, or have become part of others. */
  removed: Array<string>;
  /** Too much has changed to send: list the table again. */
  is_stale: boolean;
}

/** A document with its text and frames, and those of its events that a streamed query matches. */
export interface Matched {
  token: Token;
  document: Document;
  /** What the reader knows of the document, such as its `path` and `pages`. Only `path` is stable. */
  source: unknown;
}

/** How far a request with a `progress` token has come. */
export interface Progress {
  token: Token;
  value: Stage;
}

export interface Stage {
  message: string;
  done: number;
  total?: number | null;
}
