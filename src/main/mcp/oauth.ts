import {
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client'
import { untilAborted } from '../../shared/abort.ts'
import { PLAIN_HTTP_REFUSAL, type RemoteLaunch } from '../config/launch.ts'
import { NotSent, type SignInNeeded } from './link.ts'
import { checkSignInAddress } from './oauth-addresses.ts'
import { listenForRedirect } from './oauth-redirect.ts'
import type { Credentials, SignInStore } from './sign-ins.ts'

export interface OAuthOptions {
  fetch: typeof globalThis.fetch
  openBrowser: (url: string) => Promise<void>
  store: SignInStore
}

type Challenge = SignInNeeded['challenge']

export interface OAuth {
  token(): string | undefined
  /** Replaces a token that was refused, without the user. Gives whether there is a newer one. */
  refresh(refused: string | undefined, challenge: Challenge): Promise<boolean>
  /** Throws where the server offers no sign-in that can be trusted. */
  checkOffered(challenge: Challenge): Promise<void>
  signIn(challenge: Challenge, signal: AbortSignal): Promise<void>
}

const BROWSER_WAIT_MS = 5 * 60_000
const NO_SIGN_IN =
  'It wants authorization (HTTP 401), but publishes no OAuth metadata. If you have a token, add it as an Authorization header.'

function checkDiscovery({ authorizationServerMetadata: metadata }: OAuthDiscoveryState): void {
  if (!metadata) throw new NotSent(NO_SIGN_IN)
  if (!metadata.code_challenge_methods_supported?.includes('S256')) {
    throw new NotSent('Its sign-in does not support PKCE with S256, without which it is not safe.')
  }
}

export function createOAuth(launch: RemoteLaunch, { fetch, openBrowser, store }: OAuthOptions): OAuth {
  const serverUrl = launch.url
  const { clientId, clientSecret, clientMetadataUrl, callbackPort } = launch.oauth ?? {}
  const saved = (): Credentials => store.get(serverUrl.href)
  const save = (change: Credentials): void => store.set(serverUrl.href, { ...saved(), ...change })
  const token = (): string | undefined => (launch.maySendSecrets ? saved().tokens?.access_token : undefined)
  let refreshing: Promise<unknown> | undefined

  const fetchFn: FetchLike = async (target, init) => {
    await checkSignInAddress(new URL(target), launch)
    return fetch(target, { ...init, redirect: 'manual' })
  }

  /** A provider for one run of the flow. Discovery is not kept longer, so a server can move to another issuer. */
  function providerFor(redirectUrl: string): OAuthClientProvider {
    let verifier = ''
    let discovery: OAuthDiscoveryState | undefined
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Gatehouse',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: clientSecret ? undefined : 'none',
      },
      sdkLogger: {},
      clientInformation() {
        const { client } = saved()
        if (!clientId) return client
        // A pre-registered client stays bound to the issuer that it was first used with.
        return {
          client_id: clientId,
          client_secret: clientSecret,
          issuer: client?.client_id === clientId ? client.issuer : undefined,
        }
      },
      tokens: () => saved().tokens,
      saveTokens: (tokens) => save({ tokens }),
      invalidateCredentials(scope) {
        if (scope === 'all' || scope === 'tokens') save({ tokens: undefined })
        if (scope === 'all' || scope === 'client') save({ client: undefined })
      },
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
      discoveryState: () => discovery,
      saveDiscoveryState(state) {
        checkDiscovery(state)
        discovery = state
      },
      redirectToAuthorization: () => {},
    }
  }

  return {
    token,
    async refresh(refused, { resourceMetadataUrl }) {
      // One refresh serves every call that was refused, since a refresh token may work only once.
      if (token() === refused && saved().tokens?.refresh_token && launch.maySendSecrets) {
        refreshing ??= auth(providerFor('http://127.0.0.1/callback'), { serverUrl, resourceMetadataUrl, fetchFn })
          .catch(() => {})
          .finally(() => (refreshing = undefined))
        await refreshing
      }
      return token() !== undefined && token() !== refused
    },
    async checkOffered({ resourceMetadataUrl }) {
      if (!launch.maySendSecrets) throw new NotSent(PLAIN_HTTP_REFUSAL)
      checkDiscovery(await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn }))
    },
    async signIn({ resourceMetadataUrl, scope: wanted }, signal) {
      // A client that was registered here is tied to its redirect address, so the same port is tried first.
      using redirect = await listenForRedirect(callbackPort ?? saved().port ?? 0).catch((error: unknown) => {
        if (callbackPort) throw error
        if (!clientId) save({ client: undefined })
        return listenForRedirect(0)
      })
      const provider: OAuthClientProvider = {
        ...providerFor(redirect.url),
        state: () => redirect.state,
        saveClientInformation: (client) => save({ client, port: Number(new URL(redirect.url).port) }),
        async redirectToAuthorization(url) {
          await checkSignInAddress(url, launch)
          await openBrowser(url.href)
        },
      }
      const scope = computeScopeUnion(saved().scope, saved().tokens?.scope, wanted)
      const options = { serverUrl, resourceMetadataUrl, scope, fetchFn }
      await untilAborted(auth(provider, { ...options, forceReauthorization: true }), signal)

      const answer = await untilAborted(
        redirect.received,
        AbortSignal.any([signal, AbortSignal.timeout(BROWSER_WAIT_MS)]),
      ).catch(() => {
        throw new Error('The sign-in was not finished in the browser. If its tab was closed, sign in again.')
      })
      const authorizationCode = answer.get('code')
      if (!authorizationCode)
        throw new Error(`The sign-in was refused: ${answer.get('error_description') ?? answer.get('error')}`)
      await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined })
      save({ scope })
    },
  }
}
