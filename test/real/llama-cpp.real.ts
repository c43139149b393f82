// The real window against a real llama.cpp server. The model is far too small to choose a tool, so this shows that
// the requests are taken and the replies are read, and no more.
import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { call, reply, thinking } from '../stand-in/index.ts'
import { launchApp } from '../support/electron.ts'
import { setUp } from '../support/setup.ts'
import { CACHE, DOWNLOAD_VARIABLES, program } from './programs.ts'

async function modelFile() {
  const path = join(CACHE, 'smollm2-135m-instruct.gguf')
  if (existsSync(path)) return path
  mkdirSync(CACHE, { recursive: true })
  const needs = ['--with', 'huggingface_hub,safetensors,ml_dtypes', '--from', 'gguf']
  const script = ['python', join(import.meta.dirname, 'to-gguf.py'), `${path}.new`]
  await execa(await program('uvx', 'uv'), [...needs, ...script], {
    env: { ...DOWNLOAD_VARIABLES, HF_HOME: join(CACHE, 'models') },
  })
  renameSync(`${path}.new`, path)
  return path
}

async function startLlama() {
  const args = [
    '--model',
    await modelFile(),
    '--host',
    '127.0.0.1',
    '--port',
    '0',
    '--jinja',
    '--temp',
    '0',
    '--ctx-size',
    '8192',
    '--offline',
  ]
  const server = execa(await program('llama-server', 'llama.cpp=*=cpu*'), args, { all: true, reject: false })
  onTestFinished(() => void server.kill())
  for await (const line of createInterface(server.all)) {
    const url = /listening on (http:\/\/\S+)/.exec(line)?.[1]
    if (url) return url
  }
  throw new Error(`llama-server did not start: ${(await server).all}`)
}

test('a chat with thinking and a tool call in it goes on with llama.cpp', async () => {
  const url = await startLlama()
  const { api, open, scratch } = await setUp()
  api.script(reply(thinking('Multiply.'), call('math__multiply', { a: 17, b: 23 })), reply('It is 391.'))
  const core = await open()
  await core.turn('Multiply 17 by 23.')
  await core.close()

  const { page, button, send, conversation, quit } = await launchApp(scratch)
  onTestFinished(() => quit())
  await button('Settings').click()
  await page.getByLabel('Provider').selectOption('llama.cpp')
  await page.getByLabel('Base URL').fill(url)
  await button('Check and save').click()
  await page.getByLabel('Effort').waitFor()
  await page.getByRole('link', { name: /^Multiply/ }).click()
  await send('Now a new question. What is the capital of France?')
  await expect.poll(() => conversation.textContent()).toMatch(/cost unknown|Continue/)
  expect(await conversation.textContent()).toMatch(/Paris.*\d+ out · cost unknown$/s)
})
