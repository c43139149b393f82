import { stringify } from 'csv-stringify/sync'
import { describeDecision, type RecordedCall } from '../../shared/calls.ts'
import type { RecordFilter } from '../../shared/contract.ts'
import type { RecordStore } from '../storage/record-store.ts'

const COLUMNS = [
  'time',
  'origin',
  'chat',
  'server',
  'tool',
  'proposed',
  'ran',
  'decision',
  'reason',
  'rule',
  'duration_ms',
  'outcome',
] as const

function toLine(call: RecordedCall): Record<(typeof COLUMNS)[number], unknown> {
  const { origin, server, tool, proposed, ran, decision, rule, outcome } = call
  return {
    time: new Date(call.at).toISOString(),
    origin,
    chat: call.chatTitle,
    server,
    tool,
    proposed,
    ran,
    decision: describeDecision(decision),
    reason: decision.kind === 'rejected' ? decision.reason : null,
    rule,
    duration_ms: call.durationMs === null ? null : Math.round(call.durationMs),
    outcome,
  }
}

export async function* exportRecord(
  record: RecordStore,
  filter: RecordFilter,
  format: 'jsonl' | 'csv',
): AsyncGenerator<string> {
  // The byte order mark makes spreadsheets read it as UTF-8.
  if (format === 'csv') yield stringify([[...COLUMNS]], { bom: true })
  for await (const calls of record.search(filter)) {
    const lines = calls.map(toLine)
    yield format === 'csv'
      ? stringify(lines, { columns: [...COLUMNS], escape_formulas: true, quoted_string: true })
      : lines.map((line) => `${JSON.stringify(line)}\n`).join('')
  }
}
