import { refuse } from './errors.ts'
import type { Body, ToolResult } from './shape.ts'
import { callIds, type Turn } from './walk.ts'

export function checkMessages({ messages }: Body, turns: Turn[]): void {
  for (const [index, { role, content }] of messages.entries()) {
    const path = `messages.${index}`
    if (content.length === 0) {
      if (role === 'assistant' && index === messages.length - 1) continue
      refuse(`${path}: all messages must have non-empty content except for the optional final assistant message`)
    }
    if (content.every((block) => block.type === 'text' && block.text.trim() === '')) {
      refuse(`${path}: text content blocks must contain non-whitespace text`)
    }
    if (content.at(-1)?.type === 'thinking') {
      refuse(`${path}: The final block in an assistant message cannot be \`thinking\`.`)
    }
  }
  checkUniqueIds(turns)
  for (const [index, turn] of turns.entries()) checkPairing(turn, turns[index - 1])
  const last = turns.at(-1)!
  requireAnswered(new Set(callIds(last)), last)
}

function checkUniqueIds(turns: Turn[]): void {
  const ids = new Set<string>()
  for (const { block, path } of turns.flatMap((turn) => turn.blocks)) {
    if (block.type !== 'tool_use') continue
    if (ids.has(block.id)) refuse(`${path}: \`tool_use\` ids must be unique`)
    ids.add(block.id)
  }
}

function checkPairing(turn: Turn, previous: Turn | undefined): void {
  const calls = new Set(callIds(previous))
  const open = new Set(calls)
  for (const { block, path } of turn.blocks) {
    if (block.type !== 'tool_result') {
      requireAnswered(open, previous)
      continue
    }
    const id = block.tool_use_id
    if (!calls.has(id)) {
      refuse(
        `${path}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}. ` +
          'Each `tool_result` block must have a corresponding `tool_use` block in the previous message.',
      )
    }
    if (!open.delete(id)) {
      refuse(`${path}: each tool_use must have a single result. Found multiple \`tool_result\` blocks with id: ${id}`)
    }
    checkResult(block, `${path}.tool_result`)
  }
  requireAnswered(open, previous)
}

function requireAnswered(open: Set<string>, caller: Turn | undefined): void {
  if (open.size === 0) return
  refuse(
    `${caller?.path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ` +
      `${[...open].join(', ')}. Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`,
  )
}

function checkResult({ content, is_error }: ToolResult, path: string): void {
  const types = new Set(content.map((block) => block.type))
  if (is_error && types.size === 0) refuse(`${path}: content cannot be empty if \`is_error\` is true`)
  if (is_error && content.some((block) => block.type !== 'text')) {
    refuse(`${path}: all content must be type \`text\` if \`is_error\` is true`)
  }
  if (types.has('tool_reference') && types.size > 1) {
    refuse(`${path}: \`tool_reference\` blocks cannot be mixed with other content`)
  }
}
