export interface SourceInput {
  source: string;
  /** For `file`: a path on the worker's disk, or a URL. */
  path?: string;
  /** For `file`: a list that the CLI has sent. */
  upload?: { id: string; name: string };
  /** For `file`: the column that holds the URLs. */
  column?: string;
  /** For `file`: the source tag of rows that name none. */
  tag?: string;
  /** Stop harvesting after this many URLs. */
  limit?: number;
}

export interface Harvest {
  done: boolean;
  /** URLs that the source has given, repeats included. */
  found: number;
  badRows: number;
  /** The first few. */
  badRowSamples: { line: number; problem: string }[];
}
