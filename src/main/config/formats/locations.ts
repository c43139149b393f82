import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FoundConfig } from '../../../shared/import.ts'
import type { OtherHost } from './hosts.ts'

interface Computer {
  home: string
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
}

/** The other hosts' config files that exist. None is opened. */
export async function findConfigs(computer: Computer): Promise<FoundConfig[]> {
  const candidates = Object.entries(pathsByHost(computer)).flatMap(([host, paths]) =>
    [...new Set(paths)].map((path) => ({ host, path })),
  )
  const stats = await Promise.all(candidates.map(({ path }) => stat(path).catch(() => undefined)))
  return candidates.filter((_candidate, index) => stats[index]?.isFile())
}

function pathsByHost(computer: Computer): Record<OtherHost, string[]> {
  const { home, platform, env } = computer
  const isWindows = platform === 'win32'
  const app = appFolder(computer)
  const dotConfig = [join(home, '.config'), ...(platform === 'linux' ? [app] : [])]
  const localAppData = env.LOCALAPPDATA || join(home, 'AppData/Local')
  const storeApp = join(localAppData, 'Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming')
  const under = (folders: string[], path: string): string[] => folders.map((folder) => join(folder, path))
  return {
    'Claude Desktop': under(isWindows ? [app, storeApp] : [app], 'Claude/claude_desktop_config.json'),
    'Claude Code': [join(home, '.claude.json')],
    'VS Code': [join(app, 'Code/User/mcp.json'), join(app, 'Code/User/settings.json')],
    Cursor: [join(home, '.cursor/mcp.json')],
    Windsurf: [join(home, '.codeium/windsurf/mcp_config.json'), ...under(dotConfig, 'devin/mcp_config.json')],
    Zed: isWindows ? [join(app, 'Zed/settings.json')] : under(dotConfig, 'zed/settings.json'),
    'Gemini CLI': [join(home, '.gemini/settings.json')],
    Codex: [join(env.CODEX_HOME || join(home, '.codex'), 'config.toml')],
    Goose: isWindows ? [join(app, 'Block/goose/config/config.yaml')] : under(dotConfig, 'goose/config.yaml'),
    Cline: [
      join(app, 'Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
      join(home, '.cline/data/settings/cline_mcp_settings.json'),
    ],
  }
}

function appFolder({ home, platform, env }: Computer): string {
  if (platform === 'darwin') return join(home, 'Library/Application Support')
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData/Roaming')
  return env.XDG_CONFIG_HOME || join(home, '.config')
}
