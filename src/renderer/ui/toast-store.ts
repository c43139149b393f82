import { create } from 'zustand'
import { messageOf } from '../../shared/text.ts'

export interface Toast {
  id: number
  text: string
  isProblem: boolean
  undo?: () => void
}

const SHOWN_MS = 10_000
let nextId = 0

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }))
}

function add(toast: Omit<Toast, 'id'>): number {
  const id = nextId++
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== toast.text).slice(-3), { ...toast, id }],
  }))
  return id
}

export function showToast(text: string, undo?: () => void): void {
  const id = add({ text, undo, isProblem: false })
  setTimeout(() => dismissToast(id), SHOWN_MS)
}

/** It stays until it is dismissed. */
export function showProblem(error: unknown): void {
  add({ text: messageOf(error), isProblem: true })
}
