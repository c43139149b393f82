/** What a failed request calls for. */
export type Remedy =
  | { kind: 'retry'; attempts: number; afterMs?: number }
  | { kind: 'shorten' }
  /** A 400, which may name a part of the request that can be left out. */
  | { kind: 'mend'; complaint: string }
  | { kind: 'settings' }
  | { kind: 'none' }

/** How endpoints say that a model takes no images at all. They say it with any status: llama.cpp with a 500. */
export const TAKES_NO_IMAGES =
  /\bimage(s| input) (is|are) not supported|(not|no endpoints found that) support image(s| input)/i

export class ModelFailure extends Error {
  readonly remedy: Remedy
  readonly status: number | undefined

  constructor(message: string, remedy: Remedy, status?: number) {
    super(message)
    this.remedy = remedy
    this.status = status
  }
}
