// The lines of the table, and the table itself.
import { execFileSync } from 'node:child_process'
import { availableParallelism, cpus, loadavg, release, totalmem, type } from 'node:os'
import { ELECTRON } from '../support/electron.ts'

const COLUMNS = {
  name: 'benchmark',
  label: 'measure',
  figure: 'figure',
  floor: 'floor',
  ratio: 'ratio',
  target: 'target',
  result: 'result',
}

function amount(value, unit) {
  if (!Number.isFinite(value)) throw new Error(`A figure came out as ${value}.`)
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 }
  return `${value.toLocaleString('en', digits)} ${unit}`.trim()
}

/**
 * The target is `times` the floor, the floor `plus` a margin, or `atMost` a figure. A line without one only informs.
 * Where the app is compared with itself, the floor is its figure at the smaller size.
 */
export function line(label, unit, figure, floor?, { times, plus, atMost } = {}) {
  const [limit, target] =
    (times && [floor * times, `${times}×`]) ??
    (plus && [floor + plus, `floor + ${amount(plus, unit)}`]) ??
    (atMost && [atMost, amount(atMost, unit)]) ??
    []
  return {
    label,
    figure: amount(figure, unit),
    floor: floor === undefined ? '' : amount(floor, unit),
    ratio: floor > 0 ? `${(figure / floor).toFixed(figure < floor / 10 ? 3 : 2)}×` : '',
    target,
    result: target && (figure <= limit ? 'met' : 'MISSED'),
  }
}

/** As Markdown, which reads well in a terminal too. */
export function formatTable(lines) {
  const rows = [COLUMNS, ...lines].map((row) => Object.keys(COLUMNS).map((column) => row[column] ?? ''))
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  return rows
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n')
}

export function describeMachine() {
  const env = { ELECTRON_RUN_AS_NODE: '1' }
  const { electron, node } = JSON.parse(execFileSync(ELECTRON, ['-p', 'JSON.stringify(process.versions)'], { env }))
  return [
    `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}`,
    `Electron ${electron} (Node ${node}), software rendering. Load average at the start: ${loadavg()[0].toFixed(2)}`,
    'Figures are medians. Where the app is compared with itself, the floor is its figure at the smaller size.',
  ].join('\n')
}
