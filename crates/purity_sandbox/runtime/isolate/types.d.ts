// What the Rust side hands to the runtime. Each type mirrors the Rust type of its name.

export type Literal = string | number | boolean | null;

/** A declared type. */
export type Shape =
  | { type: 'any' }
  | { type: 'literal'; value: Literal }
  | { type: 'named'; name: string; arguments: Shape[] }
  | { type: 'tuple' | 'union' | 'intersection'; of: Shape[] }
  | { type: 'object'; fields: Record<string, Shape> }
  | { type: 'function'; result: Shape };

/** What a body does with a value. */
export interface Usage {
  fields?: Record<string, Usage>;
  element?: Usage;
  /** Present when it is called. */
  result?: Usage;
  /** Names of types that it is tested for or used as. */
  hints?: string[];
  literals?: Literal[];
}

export interface Parameter {
  name: string;
  shape: Shape;
  usage: Usage;
  /** What the examples in its comment pass. */
  examples: Literal[];
  optional: boolean;
  rest: boolean;
}

/** A function that gets an outcome. */
export interface Site {
  id: number;
  name: string;
  form: 'function' | 'constructor' | 'getter' | 'setter';
  /** What the source calls the object that it is a member of. */
  holder: string;
  /** Missing when the source does not show them. */
  parameters: Parameter[] | null;
  /** Present when the body uses `this`. */
  receiver: Usage | null;
  /** What the body does with its own variables, all taken as one. */
  locals: Usage;
  literals: Literal[];
  /** Nothing outside could call it once its module has loaded. */
  internal: boolean;
}

export interface Link {
  specifier: string;
  /** Pairs of a local name and an imported one, or `*`. */
  imports: [string, string][];
  /** Pairs of an exported name and an imported one, or `*`. */
  exports: [string, string][];
  exportsAll: boolean;
}

export interface Manifest {
  /** Present for an ES module. */
  links: Link[] | null;
  /** Where each specifier that is spelt out in the source leads. */
  files: Record<string, string>;
  /** The specifiers of its `import` statements, even those that only types need. */
  imported: string[];
  sites: Site[];
  types: Record<string, Shape>;
}

export interface Plan {
  file: string;
  seed: number;
  runs: number;
  strict: boolean;
  allow: string[];
  chosen: number[];
  /** Those that are expected to change nothing. */
  readers: number[];
  /** Other modules that may change what they read. */
  writers: string[];
  /** Functions that wrecked an earlier attempt. */
  excluded: number[];
}

export interface Host {
  manifest(file: string): Manifest;
  compile(file: string): Function;
  /** Runs `action`, for at most `fuel` thousands of steps. Gives the reason if the engine stops it. */
  guard(action: () => void, fuel: number): string | undefined;
  /** Says which function to blame if a call never comes back. */
  running(id: number): void;
  /** Runs waiting promise jobs, and tells whether they all ended. */
  drain(): boolean;
}
