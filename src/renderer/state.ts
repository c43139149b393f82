import { create } from 'zustand'
import type { Progress } from '../shared/calls.ts'
import type { ChatDetail, Delta, History } from '../shared/chats.ts'
import { type Draft, EMPTY_DRAFT } from '../shared/content.ts'
import type { JsonObject } from '../shared/json.ts'
import type { Pending } from '../shared/pending.ts'
import type { Row } from '../shared/transcript.ts'
import type { Topic } from '../shared/updates.ts'

export type Page = { name: 'chat' | 'approvals' | 'settings' } | { name: 'servers'; server?: string }

/** The part of the open chat that is loaded. */
export interface Transcript extends Omit<History, 'events'> {
  rows: Row[]
  firstEvent: number | null
  lastEvent: number | null
}

/** A place in the conversation to bring into view. */
export interface Focus {
  eventId: number
  rowKey?: string
  /** Which occurrence of the highlighted words in that row. */
  occurrence?: number
}

/** What the user has entered for a waiting call. It outlives the dialog, which goes when another chat is opened. */
export interface AnswerDraft {
  /** Only if they differ from those proposed. */
  args?: JsonObject
  reason?: string
}

export interface AppState {
  /** Why the app could not start. */
  failure?: string
  page: Page
  overlay?: 'palette' | 'shortcuts' | 'secret-storage'
  /** Counts the changes of each topic. */
  revisions: Partial<Record<Topic, number>>
  pending: Pending[]
  answerDrafts: Record<string, AnswerDraft>
  progress: Record<string, Progress>
  chat?: ChatDetail
  transcript: Transcript
  streaming: Delta[]
  draft: Draft
  focus?: Focus
  markedWords: string
  isFinding: boolean
  /** A config or a bundle that was dropped on the window, or opened with the app. */
  droppedPath?: string
}

export const useApp = create<AppState>(() => ({
  page: { name: 'chat' },
  revisions: {},
  pending: [],
  answerDrafts: {},
  progress: {},
  transcript: { rows: [], hasEarlier: false, versions: {}, firstEvent: null, lastEvent: null },
  streaming: [],
  draft: EMPTY_DRAFT,
  markedWords: '',
  isFinding: false,
}))

export function goTo(page: Page): void {
  useApp.setState({ page, isFinding: false, markedWords: '', focus: undefined })
}
