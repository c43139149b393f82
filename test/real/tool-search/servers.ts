import { once } from 'node:events'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execa } from 'execa'

/** Published servers that list their tools with no network and no real account. */
export const SERVERS = {
  airtable: { npm: 'airtable-mcp-server@1.14.0', bin: 'airtable-mcp-server', secrets: ['AIRTABLE_API_KEY'] },
  filesystem: { npm: '@modelcontextprotocol/server-filesystem@2026.8.31', bin: 'mcp-server-filesystem', args: ['.'] },
  git: { npm: '@cyanheads/git-mcp-server@2.15.3', bin: 'git-mcp-server' },
  github: { npm: '@modelcontextprotocol/server-github@2025.4.8', bin: 'mcp-server-github' },
  gitlab: {
    npm: '@modelcontextprotocol/server-gitlab@2025.4.25',
    bin: 'mcp-server-gitlab',
    secrets: ['GITLAB_PERSONAL_ACCESS_TOKEN'],
  },
  hubspot: { npm: '@hubspot/mcp-server@0.4.0', bin: 'mcp-hubspot', secrets: ['PRIVATE_APP_ACCESS_TOKEN'] },
  // With an address and a token, it does not look for the machine's own cluster.
  kubernetes: {
    npm: 'mcp-server-kubernetes@4.1.7',
    bin: 'mcp-server-kubernetes',
    secrets: ['K8S_TOKEN'],
    address: 'K8S_SERVER',
  },
  maps: {
    npm: '@modelcontextprotocol/server-google-maps@0.6.2',
    bin: 'mcp-server-google-maps',
    secrets: ['GOOGLE_MAPS_API_KEY'],
  },
  memory: { npm: '@modelcontextprotocol/server-memory@2026.8.31', bin: 'mcp-server-memory' },
  notion: { npm: '@notionhq/notion-mcp-server@2.5.2', bin: 'notion-mcp-server', secrets: ['NOTION_TOKEN'] },
  playwright: { npm: '@playwright/mcp@0.0.88', bin: 'playwright-mcp' },
  slack: {
    npm: '@modelcontextprotocol/server-slack@2025.4.25',
    bin: 'mcp-server-slack',
    secrets: ['SLACK_BOT_TOKEN', 'SLACK_TEAM_ID'],
  },
}

export async function installServers(folder) {
  await writeFile(join(folder, 'package.json'), '{}')
  const packages = Object.values(SERVERS).map(({ npm }) => npm)
  await execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages])
}

/** Starts each server in a home of its own, lists its tools and ends it. No tool is called. */
export async function listTools(folder) {
  const endpoint = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1')
  await once(endpoint, 'listening')
  const tools = []
  try {
    for (const [server, { bin, args = [], secrets = [], address }] of Object.entries(SERVERS)) {
      const home = await mkdtemp(join(folder, 'home-'))
      const env = {
        HOME: home,
        TMPDIR: home,
        ...Object.fromEntries(secrets.map((name) => [name, 'made-up'])),
        ...(address && { [address]: `http://127.0.0.1:${endpoint.address().port}` }),
      }
      const client = new Client({ name: 'tool-search', version: '1.0.0' })
      const command = join(folder, 'node_modules', '.bin', bin)
      try {
        await client.connect(new StdioClientTransport({ command, args, env, cwd: home, stderr: 'ignore' }))
        for (const definition of (await client.listTools()).tools) tools.push({ server, definition })
      } catch (cause) {
        throw new Error(`${server} did not list its tools.`, { cause })
      } finally {
        await client.close()
      }
    }
  } finally {
    endpoint.close()
  }
  return tools
}
