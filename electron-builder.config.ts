import type { Configuration } from 'electron-builder'

/** A new object for each build, because electron-builder rewrites the one that it is given. */
export default (): Configuration => ({
  appId: 'app.gatehouse.desktop',
  artifactName: '${name}-${version}-${arch}.${ext}',
  directories: { buildResources: 'resources' },
  icon: 'resources/icon-1024.png',
  files: [
    'out/{main,preload,renderer,servers}/**',
    'bin/{packaged,fallback-mark,manifest,usage}.js',
    'resources/icon-128.png',
    'LICENSE',
    '!**/.env*',
  ],
  extraMetadata: { main: 'bin/packaged.js' },
  // Everything is bundled into out/, so there are no node_modules to rebuild or collect.
  beforeBuild: () => false,
  publish: null,
  electronFuses: {
    // The bundled servers run on the app's own binary.
    runAsNode: true,
    // The window loads its modules from file://.
    grantFileProtocolExtraPrivileges: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    // Flipping a fuse breaks the signature without which Apple silicon runs nothing.
    resetAdHocDarwinSignature: true,
  },
  fileAssociations: [
    { ext: 'mcpb', name: 'MCP bundle', description: 'MCP bundle', mimeType: 'application/x-mcpb', role: 'Viewer' },
  ],
  mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
  win: { target: 'nsis' },
  // electron-builder registers file types only in an install for all users.
  nsis: { oneClick: false, perMachine: true },
  linux: { target: 'dir', executableName: 'gatehouse', category: 'Development', syncDesktopName: true },
  // The default is --no-sandbox.
  appImage: { executableArgs: [] },
})
