// The messages of `src/protocol`. Numbers that may be too large for JavaScript travel as text.

export type Cell = { x: bigint; y: bigint };
export type Rect = Cell & { width: bigint; height: bigint };
export type PointText = { x: string; y: string };
export type AreaText = PointText & { width: string; height: string };
export type Bytes = Uint8Array<ArrayBuffer>;
export type Theme = "dark" | "light";
export type Tool = "move" | "draw" | "erase" | "select";
export type Orientation = "rot90" | "flip-x" | "flip-y";

export type Move =
  | "follow"
  | "stay"
  | { resize: { width: number; height: number; ratio: number } }
  | { look: { at: Cell; scale: string } };

export type FileOptions = {
  name?: string;
  label?: string;
  rule?: string;
  format?: string;
  size?: bigint[];
  alive?: string;
};

export type Command =
  | "next"
  | "play"
  | "pause"
  | "step"
  | "stepBack"
  | "restart"
  | "stop"
  | "undo"
  | "redo"
  | "library"
  | "liveArea"
  | "resume"
  | { move: { serial: number; to: Move } }
  | { fit: { serial: number; what: "cells" | "board" } }
  | { speed: number | null }
  | { goTo: bigint }
  | { beginStroke: { at: Cell; pen: "toggle" | "erase" } }
  | { drawTo: Cell }
  | { clear: Rect }
  | { turn: { area: Rect; how: Orientation } }
  | { rule: string }
  | { copy: Rect | null }
  | { hold: FileOptions }
  | { turnHeld: Orientation }
  | { lift: Rect }
  | { place: { at: Cell; from: Rect | null } }
  | { open: FileOptions }
  | { soup: { width: bigint; height: bigint; density: number; seed: bigint; topology: string } }
  | { empty: { width: bigint; height: bigint; topology: string } }
  | { save: string }
  | { keep: "first" | "present" }
  | { savePicture: { theme: Theme; lines: "shown" | "hidden" } }
  | { identify: Rect | null }
  | { census: "now" | "stable" };

export type Blocks = { area: AreaText; side: string };

/** What the session sends, by its `type`. */
export type Messages = {
  picture: {
    generation: string;
    blocks: Blocks;
    camera: { serial: number; at: PointText; pixels: number; cells: string; following: boolean };
  };
  status: {
    revision: number;
    counted: { generation: string; population: string };
    playing: boolean;
    goal: string | null;
    power: number | null;
    rate: number;
    engine: string;
    backend: string;
    threads: number;
    rule: string;
    grid: { topology: string; width: string | null; height: string | null; extent: AreaText };
    canUndo: boolean;
    canRedo: boolean;
  };
  board: { name: string; comments: string[]; warnings: string[]; soup: { seed: string; density: number } | null };
  progress: { done: string; unit: "bytes" | "generations" };
  reply: { id: number; value: unknown };
  failure: { id: number | null; message: string; stopped: boolean };
};

export type Library = {
  patterns: { name: string; behaviour: string; cells: number[][] }[];
  rules: { name: string; rule: string }[];
  formats: string[];
  palettes: Record<Theme, number[][]>;
};

export type Identity = {
  kind: string;
  apgcode: string | null;
  name: string | null;
  period: number | null;
  speed: string | null;
  min_population: number | null;
  max_population: number | null;
  bounding_box: { width: number; height: number } | null;
  heat: number | null;
  lifespan: number | null;
};

export type Census = {
  generation: string;
  fate: { lifespan: number | null; endless?: { cause: string; period?: number } };
  total: number;
  kinds: number;
  objects: { apgcode: string; name: string | null; count: number; cells: number[][]; places: PointText[] }[];
  unclassified: { count: number; cells: number; example: PointText | null };
};

export type Held = { blocks: Blocks; rule: string };
export type Saved = { generation: string; warnings: string[] };

/** The way to a session: a socket, or a Worker. */
export type Transport = {
  /** The limit on a file that is opened. */
  maxFileBytes: number;
  send(message: Bytes, command: Command): void;
};

export type Connect = (
  receive: (message: Bytes) => void,
  gone: (title: string, text: string) => void,
) => Promise<Transport>;
