// The data that ../page.c puts in the page. Most of it is as docs/reports.md describes.
type Triple = number[];
type Amounts = Record<string, number>;

interface Place {
  file?: string;
  line?: number;
}
interface FindingPlace extends Place {
  label: string;
  span?: number[]; // the characters to underline
}
interface Finding {
  kind: string;
  severity: string;
  message: string;
  help?: string;
  kernel?: string;
  count?: number;
  notes?: string[];
  locations: FindingPlace[];
}
interface Advice {
  kind: string;
  message: string;
  help: string;
}
interface Shape {
  kernel: string;
  grid: Triple;
  block: Triple;
}
interface Kernel extends Place, Shape {
  launches: number;
  profiled_launches?: number;
  estimated_ms: number;
  counters?: Amounts;
  bound?: string;
  bounds_ms?: Amounts;
  advice?: Advice[];
  occupancy?: {occupancy: number; blocks_per_sm: number; registers: number; waves: number};
}
interface Access {
  space: string;
  access: string;
  name: string;
  bytes: number;
  block: Triple;
  warp: number;
  span?: number[]; // its characters on the line
  offsets: (number | null)[];
  cost: number;
  ideal: number;
}
interface Line extends Place {
  kernel: number; // an index of `kernels`
  share: number;
  estimated_ms: number;
  counters: Amounts;
  advice: Advice[];
  requests: Access[];
}
interface Work {
  kind: string;
  name: string;
  stream: number;
  card?: number;
  process: number;
  start_ms: number;
  end_ms: number;
  bytes?: number;
  pinned?: boolean;
}
interface Source {
  name: string;
  line_count: number;
  lines: Record<number, string>;
}
interface Data {
  title: string;
  gpu: string;
  device: string | null;
  warp_size: number;
  is_amd: boolean;
  fetch_bytes: number;
  banks: number;
  started: boolean;
  checked: boolean;
  ending: string;
  exit_status: number;
  signal?: number;
  stopped?: string;
  build_messages: string;
  errors: number;
  warnings: number;
  findings: Finding[];
  unsupported: Finding[];
  interrupted: Finding[];
  launch_count: number;
  kernels_ms: number;
  kernels: Kernel[]; // the slowest first
  lines: Line[];
  shapes: Shape[];
  timeline: Work[];
  timeline_count?: number;
  libraries?: {name: string; count: number; estimated_ms: number}[];
  transfers?: {name: string; bytes: number; count: number; estimated_ms: number}[];
  peaks?: {
    product: string;
    checked_against_card: boolean;
    dram_gb_per_s: number;
    fp32_gflops: number;
    fp64_gflops: number;
  };
  part_titles: Record<string, string>; // by the keys of `bounds_ms`
  sources: Source[];
  totals: Amounts; // each list's length before it was cut
}

// What the scripts pass to each other.
type Content = Node | string | number | false | null | undefined | Content[];
type Attributes = Record<string, string | number | boolean | ((event: any) => void)>;
type Keys = Record<string, () => void>;
interface Drawing {
  height: number;
  parts: Content;
}
interface Mark {
  finding: Finding;
  place: FindingPlace;
  tone: string; // the severity at the primary place, and "related" at the others
}
interface Underline {
  tone: string;
  place: {span?: number[]};
}
interface Sample {
  line: Line;
  access: Access;
}
interface Thread {
  shape: Shape;
  block: Triple;
  rank: number; // within its block
}
// What lanes are wired to: each lane's end along the figure, and how deep the drawing is.
interface Target {
  ends: number[];
  late: boolean[];
  depth: number;
  parts: Content;
}
