// What Python sends, as `workbench/protocol.py` and its helpers make it.

interface Choice {
  value: string;
  label: string;
  group?: string;
}
interface Metric extends Choice {
  is_chance: boolean;
  target: string;
}

interface Control {
  key: string;
  label: string;
  group: string;
  help: string;
  value: string;
  kind: "switch" | "number" | "menu" | "list" | "text" | "shelf";
  given: boolean;
  assumed: boolean;
  idle: string;
  first?: boolean;
  apart?: string;
  source?: string;
  can_be_axis?: boolean;
  low?: number;
  top?: number;
  unset?: string;
  choices?: Choice[];
  shelf?: string;
  chain?: string[];
  most?: number;
}

interface Form {
  scenarios: Choice[];
  summary: string;
  rules: string[];
  rulesets: Choice[];
  beside: string | null;
  metrics: Metric[];
  can_choose: boolean;
  controls: Control[];
  faults: Record<string, string>;
}

interface ViewOption {
  key: string;
  label: string;
  kind: string;
  choices: Choice[];
}
interface View {
  name: string;
  heading: string;
  title: string;
  about: string;
  options: ViewOption[];
  waits: boolean;
  shows_odds: boolean;
  always_aims: boolean;
  takes_metrics: boolean;
}
interface Opening {
  views: View[];
  address: string;
}

type Cell = string | { text: string };
interface TableBlock {
  type: "table";
  title: string;
  header: string[];
  rows: Cell[][];
  numeric: number[];
}
type Block =
  TableBlock | { type: "lead" | "prose" | "note" | "command" | "transcript" | "verdict"; text: string; kind?: string };

type End = number | "open" | null;
interface Axis {
  title: string;
  unit: string;
  names: string[];
  limits: number[] | null;
  shared: string;
}
interface Point {
  place: number;
  value: number | null;
  low: End;
  high: End;
  label: string;
  name: string;
  color: string | null;
  ringed: boolean;
}
interface Series {
  kind: string;
  points: Point[];
  color: string;
  name: string;
}
interface Guide {
  axis: "x" | "y";
  at: number;
  color: string;
  name: string;
  dashed: boolean;
}
interface HeatMap {
  values: (number | null)[][];
  labels: string[][];
  scale: Axis;
  shades: string;
  frames: string[][];
}
interface Panel {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  guides: Guide[];
  heat_map: HeatMap | null;
}
interface Chart {
  title: string;
  about: string;
  panels: Panel[];
  key_title: string;
}
interface Look {
  ink: string;
  soft: string;
  line: string;
  paper: string;
  isDark: boolean;
  width: number;
}

interface Figure {
  text: string;
  interval: string;
  share: number | null;
  run: string | null;
}
interface FigureRow {
  label: string;
  metric: string;
  is_ending: boolean;
  matters: boolean;
  cells: Figure[];
}
interface Figures {
  columns: string[];
  rows: FigureRow[];
}
interface RuleEdit {
  place: (string | number)[];
  value: unknown;
}
interface Advice {
  label: string;
  address: string;
  edits: RuleEdit[];
}
interface Ruling {
  key: string;
  title: string;
  help: string;
  source: string;
  assumed: boolean;
  given: boolean;
  now: string;
  readings: { value: string; label: string; change: string; verdict: string }[];
}

interface Card {
  name: string;
  question: string;
  command: string;
  is_final: boolean;
  error?: string;
  text?: string;
  blocks?: Block[];
  small_print?: Block[];
  chart?: Chart | null;
  figures?: Figures;
  advice?: Advice[];
  rulings?: Ruling[];
  pinned?: string;
  html?: string;
}

interface Step {
  tally: number;
  events: string;
}
interface Sheet {
  kind: string;
  name: string;
  title: string;
  is_file: boolean;
  in_use: boolean;
  can_link: boolean;
  shelf: { name: string; title: string; is_file: boolean }[];
  rolls: Record<string, string[]>;
  text?: string;
  lines?: { number: number; status: string; reason: string }[];
  fault?: string;
  card?: { groups: { title: string; stats: string[][] }[]; sheaf: Step[] | null; notes: string[] };
}

interface FormulaName {
  name: string;
  phrase: string;
  words: string[];
  settable: boolean;
}
interface Replaceable {
  name: string;
  title: string;
  gives: string;
  old: string;
  names: FormulaName[];
  formula: string | null;
  at_first: string;
  is_faulty: boolean;
}
interface Clause {
  name: string;
  sign: string;
  value: string;
}
interface When {
  moment: string;
  conditions: Clause[];
  changes: Clause[];
  say: string;
  is_faulty?: boolean;
}
interface RuleTable {
  name: string;
  title: string;
  given: boolean;
  can_grow: boolean;
  columns: string[];
  rows: { name: string; label: string; cells: { place: string[]; value: string; given: boolean }[] }[];
}
interface Rules {
  name: string | null;
  title: string;
  text: string | null;
  base?: string;
  fault: { message: string; setting: string } | null;
  changes: { title: string; old: string; new: string; source: string; code: string }[];
  entries: Control[];
  tables: RuleTable[];
  replaceable: Replaceable[];
  whens: When[];
  own: { name: string; value: string }[];
  counters: string[];
  own_names: FormulaName[];
  moments: (Choice & { names: FormulaName[] })[];
  comparisons: Record<string, string>;
  ways: Record<string, string>;
  functions: Record<string, string>;
}

interface ReportSection {
  title: string;
  text: string;
  asks: string;
  address: string | null;
}
interface Collected {
  shelf: { name: string; title: string }[];
  name: string | null;
  title: string;
  text: string;
  sections: ReportSection[];
}
interface Files {
  files: { name: string; kind: string; title: string }[];
}

interface Task {
  title: string;
  done: number;
  total: number;
  unit: string;
  best: string;
}
interface Fault {
  message: string;
  setting: string;
}
type Change = [name: string, before: string | null, after: string | null];
interface Edit {
  changes: Change[];
  address: string | null;
  said: string;
}
interface Download {
  name: string;
  data: string;
}
interface Reply {
  progress?: Task[];
  notice?: string;
  form?: Form;
  editor?: unknown;
  cards?: string[];
  card?: Card;
  error?: Fault;
  done?: unknown;
}
interface Asked {
  op: string;
  address: string;
  [argument: string]: unknown;
}

/** How the page reaches Python, and all else that differs from place to place. */
interface Pipe {
  /** Ends after the last reply, or when the signal cancels it. */
  send(request: Asked, onReply: (reply: Reply) => void, signal?: AbortSignal): Promise<void>;
  /** In a notebook the page has no address of its own. */
  place?: { read(): string; write(address: string): void };
  /** Only a published page can be saved with the work in it. */
  copy?(files: Record<string, string>): Blob;
  /** What else only a published page has: its own name, the charting library, and others' licences. */
  id?: string;
  charting?(): Promise<string>;
  licences?(): string;
}

type Child = VNode | string | number | null | undefined | false | Child[];
interface VNode {
  tag: string;
  props: Props;
  children: (VNode | string)[];
}
type Field = HTMLInputElement;
type Typed<E> = (event: E & { target: Field }) => unknown;
interface Props {
  key?: string | number;
  value?: string;
  checked?: boolean;
  /** Is given the element after each drawing, and then looks after its children itself. */
  draw?: (element: HTMLElement) => void;
  onclick?: Typed<MouseEvent>;
  oninput?: Typed<InputEvent>;
  onchange?: Typed<Event>;
  onkeydown?: Typed<KeyboardEvent>;
  onsubmit?: Typed<SubmitEvent>;
  [attribute: string]: unknown;
}

interface Window {
  Plotly: typeof import("plotly.js");
}
