import type { Language } from './languages.ts'

export interface Job {
  language: Language
  code: string
  /** The pieces of code that come before. They are read, but not coloured. */
  context: string[]
}

/** A stretch of code in one colour, that of the class `syntax-KIND`. The runs of a job add up to its code. */
export interface Run {
  text: string
  kind?: string
}
