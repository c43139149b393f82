import { manifest } from './manifest.js'

/**
 * What to print instead of opening the app, if the arguments ask for help or the version.
 * @param {string[]} args
 * @param {string[]} moreOptions
 * @returns {string | undefined}
 */
export function answerTo(args, moreOptions = []) {
  if (args.includes('--version') || args.includes('-v')) return manifest.version
  if (!args.includes('--help') && !args.includes('-h')) return undefined
  const options = [
    '--user-data-dir=DIR  Keep chats, servers and settings in DIR',
    ...moreOptions,
    '-v, --version        Print the version',
    '-h, --help           Print this help',
  ]
  return `Usage: gatehouse [options] [BUNDLE.mcpb]

${manifest.description}

${options.map((option) => `  ${option}`).join('\n')}

Other options go to Electron. ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL and
ANTHROPIC_MODEL are used where Settings has no value.`
}
