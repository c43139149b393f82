import MiniSearch, { type SearchOptions } from 'minisearch'
import { isObject } from '../../shared/json.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { modelToolName } from './names.ts'
import { createTokenizer, synonymsOf } from './search-words.ts'

interface ServerTool {
  server: string
  definition: ToolDefinition
}

/** A description says what the tool is for at its start. What follows is advice, which often names other tools. */
const SUMMARY_LENGTH = 200
const MAX_FIELD_LENGTH = 1000
const MAX_QUERY_LENGTH = 2000
const MAX_QUERY_TERMS = 32

const FIELD_WEIGHTS = { name: 2, server: 1, summary: 1, details: 0.5, parameters: 0.5 }
const SYNONYM_WEIGHT = 0.8
/** The factor for the tools of a server that the query names. */
const NAMED_SERVER_WEIGHT = 1.5

/** Indexes tools, and gives a function that finds those that best fit a query, best first. */
export function createToolSearch<T extends ServerTool>(tools: T[]): (query: string, limit: number) => T[] {
  const tokenize = createTokenizer()
  const index = new MiniSearch({
    fields: Object.keys(FIELD_WEIGHTS),
    tokenize,
    processTerm: (term) => term,
    searchOptions: { boost: FIELD_WEIGHTS, tokenize: (term) => [term] },
  })
  index.addAll(tools.map((tool, id) => ({ id, ...fieldsOf(tool) })))
  const names = tools.map(({ server, definition: { name } }) => ({
    own: name.toLowerCase(),
    full: modelToolName(server, name).toLowerCase(),
    isPlainWord: /^\p{Lu}?\p{Ll}+$/u.test(name),
  }))

  /** Each tool's score for one term of a query. A tool that has several of its synonyms gets only the best. */
  function scoresFor(term: string): Map<number, number> {
    const scores = new Map<number, number>()
    const add = (word: string, weight: number, options?: SearchOptions): void => {
      for (const { id, score } of index.search(word, options)) {
        // The root makes matching many of the query's words worth more than repeating one of them.
        scores.set(id as number, Math.max(scores.get(id as number) ?? 0, Math.sqrt(score) * weight))
      }
    }
    add(term, 1)
    for (const synonym of synonymsOf(term)) add(synonym, SYNONYM_WEIGHT)
    // A word that no tool has may be cut short, mistyped, or inflected in a language that the stemmer does not know.
    if (scores.size === 0 && term.length > 3) add(term, 1, { prefix: true, fuzzy: 0.2, maxFuzzy: 2 })
    return scores
  }

  return (wholeQuery, limit) => {
    const query = wholeQuery.slice(0, MAX_QUERY_LENGTH)
    const terms = [...new Set(tokenize(query))].slice(0, MAX_QUERY_TERMS)
    const scoresByTerm = terms.map(scoresFor)
    const exactness = exactnessIn(query)
    return tools
      .map((tool, id) => {
        const sum = scoresByTerm.reduce((total, scores) => total + (scores.get(id) ?? 0), 0)
        const isServerNamed = tokenize(tool.server).some((term) => terms.includes(term))
        return { tool, exact: exactness(names[id]!), score: isServerNamed ? sum * NAMED_SERVER_WEIGHT : sum }
      })
      .filter(({ exact, score }) => exact > 0 || score > 0)
      .sort((a, b) => b.exact - a.exact || b.score - a.score)
      .slice(0, limit)
      .map(({ tool }) => tool)
  }
}

/** Ranks a tool 2 if the query has the name that the model knows it by, 1 if it has its own name, or else 0. */
function exactnessIn(query: string): (name: { own: string; full: string; isPlainWord: boolean }) => number {
  const whole = query.trim().toLowerCase()
  const words = new Set(whole.split(/[\s,;:"'`()[\]]+/).map((word) => word.replace(/[.?!]$/, '')))
  return ({ own, full, isPlainWord }) => {
    if (words.has(full)) return 2
    // In a sentence, "search" is a verb rather than the name of a tool.
    return own === whole || (words.has(own) && !isPlainWord) ? 1 : 0
  }
}

function fieldsOf({ server, definition }: ServerTool): Record<keyof typeof FIELD_WEIGHTS, string> {
  const { name, title = '', description = '', inputSchema } = definition
  const summaryEnd = SUMMARY_LENGTH + description.slice(SUMMARY_LENGTH, 2 * SUMMARY_LENGTH).search(/\s|$/)
  const parameters = Object.entries(isObject(inputSchema.properties) ? inputSchema.properties : {})
  const schemas = parameters.map(([, schema]) => schema).filter(isObject)
  const words = [
    ...parameters.map(([key]) => key),
    ...schemas.flatMap((schema) => schema.enum),
    ...schemas.map((schema) => schema.description),
  ]
  return {
    server,
    name: name.slice(0, SUMMARY_LENGTH),
    summary: `${title.slice(0, SUMMARY_LENGTH)} ${description.slice(0, summaryEnd)}`,
    details: description.slice(summaryEnd, MAX_FIELD_LENGTH),
    parameters: words
      .filter((word) => typeof word === 'string')
      .join(' ')
      .slice(0, MAX_FIELD_LENGTH),
  }
}
