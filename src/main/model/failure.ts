/** What a failed request calls for. */
export type Remedy =
  | { kind: 'retry'; attempts: number; afterMs?: number }
  | { kind: 'shorten' }
  /** A 400, which may name a part of the request that can be left out. */
  | { kind: 'mend'; complaint: string }
  | { kind: 'settings' }
  | { kind: 'none' }

export class ModelFailure extends Error {
  readonly remedy: Remedy
  readonly status: number | undefined

  constructor(message: string, remedy: Remedy, status?: number) {
    super(message)
    this.remedy = remedy
    this.status = status
  }
}
