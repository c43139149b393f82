import type { Handlers } from '../../shared/contract.ts'
import type { Installer } from '../bundles/installer.ts'
import type { Services } from '../services.ts'

export function bundleHandlers(services: Services): Handlers<'bundle'> {
  let loaded: Promise<Installer> | undefined
  const installer = (): Promise<Installer> =>
    (loaded ??= import('../bundles/installer.ts').then((code) => code.createInstaller(services)))

  return {
    'bundle.choose': ({ kind, multiple }) => services.host.choosePaths(kind, multiple),
    'bundle.preview': async ({ path }) => (await installer()).preview(path),
    'bundle.command': async ({ id, values }) => (await installer()).command(id, values),
    'bundle.install': async ({ id, name, values }) => (await installer()).install(id, name, values),
  }
}
