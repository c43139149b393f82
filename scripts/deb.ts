import { chmod, cp, mkdir, rm, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { manifest, ROOT } from '../bin/manifest.js'

/** The first of two names is that of Debian 13 and Ubuntu 24.04. */
const DEPENDS = [
  'libasound2t64 | libasound2',
  'libcups2t64 | libcups2',
  'libgbm1',
  'libgtk-3-0t64 | libgtk-3-0',
  'libnotify4',
  'libnss3',
  'libsecret-1-0',
  'libudev1',
  'xdg-utils',
]

/** Triggers of the system's own packages register these, so the deb needs no scripts. */
const SHARED_FILES = {
  'applications/gatehouse.desktop': 'resources/linux/gatehouse.desktop',
  'mime/packages/gatehouse.xml': 'resources/linux/gatehouse.xml',
  'icons/hicolor/scalable/apps/gatehouse.svg': 'resources/icon.svg',
  'icons/hicolor/128x128/apps/gatehouse.png': 'resources/icon-128.png',
  'doc/gatehouse/copyright': 'LICENSE',
}

/** Wraps the unpacked app, and returns the path of the deb. */
export async function buildDeb(unpacked: string, dist: string, runtime: string): Promise<string> {
  const tree = join(dist, 'deb')
  await cp(unpacked, join(tree, 'opt/gatehouse'), { recursive: true })
  for (const [to, from] of Object.entries(SHARED_FILES)) await cp(join(ROOT, from), join(tree, 'usr/share', to))
  await mkdir(join(tree, 'usr/bin'))
  await symlink('/opt/gatehouse/gatehouse', join(tree, 'usr/bin/gatehouse'))

  const { stdout: architecture } = await execa('dpkg', ['--print-architecture'])
  const { stdout: usage } = await execa('du', ['-sk', tree])
  // To dpkg, 1.0.0-beta comes after 1.0.0, and 1.0.0~beta before it.
  const version = manifest.version.replace('-', '~')
  const control = `Package: gatehouse
Version: ${version}
Architecture: ${architecture}
Maintainer: The Gatehouse contributors
Installed-Size: ${parseInt(usage)}
Depends: ${DEPENDS.join(', ')}
Suggests: gnome-keyring
Section: devel
Priority: optional
Description: MCP host that asks before any tool runs
 ${manifest.description}
 .
 This package holds ${runtime}.
`
  await mkdir(join(tree, 'DEBIAN'))
  await writeFile(join(tree, 'DEBIAN/control'), control)

  // The builder's umask must not decide what users can read.
  await execa('chmod', ['-R', 'u=rwX,go=rX,a-s', tree])
  // Chromium's sandbox uses this helper where user namespaces are restricted, as on Ubuntu 24.04.
  await chmod(join(tree, 'opt/gatehouse/chrome-sandbox'), 0o4755)

  const deb = join(dist, `gatehouse_${version}_${architecture}.deb`)
  await execa('dpkg-deb', ['--root-owner-group', '-Zzstd', '-z9', '--build', tree, deb])
  await rm(tree, { recursive: true })
  return deb
}
