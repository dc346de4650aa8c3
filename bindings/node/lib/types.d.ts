/// <reference lib="esnext.disposable" />
import type { CallOptions, EngineOptions, ErrorCode, Failure, Location, Methods } from "../generated/types";

export * from "../generated/types";

/** An open engine. It takes any number of calls at once. */
export interface Engine extends Methods, Disposable {
  /** Runs an operation by its name, without types. */
  call(operation: string, payload?: object, options?: CallOptions): Promise<unknown>;
  /** Runs an operation by its name, without types. It blocks the thread. */
  callSync(operation: string, payload?: object): unknown;
  /** Cancels the running calls, and waits for them. Later calls fail with INVALID_HANDLE. */
  close(): void;
}

/** Opens an engine. It touches neither the catalogs nor the store yet. */
export function open(options?: EngineOptions): Engine;

/** An operation could not run. */
export class UmweltError extends Error {
  constructor(failure: Failure, options?: { cause?: unknown });
  /** Stable; branch on it. */
  code: ErrorCode;
  /** The place in the input. */
  location?: Location;
}
