import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  oauthMetadataResponse,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { createDraftServer } from "./draft-tools.ts";
import { Sessions } from "./remote-sessions.ts";
import { authenticate } from "./remote-tokens.ts";
import { READ_SCOPE, type Settings } from "./settings.ts";

/** One instance of the server. `fetch` gets every HTTP request, and gives the response. */
export function createApp(settings: Settings): { fetch(request: Request): Promise<Response> } {
  // It makes a new McpServer for each request, and checks no path, no Origin and no token.
  const handler = createMcpHandler(() => createDraftServer(settings).server);
  const sessions = new Sessions(settings);

  async function route(request: Request): Promise<Response> {
    // #region TODO 1: Decide what each HTTP request gets, by its Host, Origin and path.
    // On every path, a Host that is not that of `settings.url` gets 403, and so does an Origin
    // whose host is not in `settings.originHosts`. Otherwise any web page could call the server.
    // The protected-resource metadata needs no token: it tells a client where to get one.
    // Exactly the path of `settings.url` goes to `serveMcp`. Other paths get 404.
    const { url, originHosts, authorizationServer } = settings;
    const refusal =
      hostHeaderValidationResponse(request, [url.hostname]) ??
      originValidationResponse(request, originHosts);
    if (refusal) return refusal;
    if (new URL(request.url).pathname === url.pathname) return serveMcp(request);

    const metadata = oauthMetadataResponse(request, {
      resourceServerUrl: url,
      oauthMetadata: authorizationServer,
      // The least that a client needs. It asks the user for more when a tool demands it.
      scopesSupported: [READ_SCOPE],
    });
    return metadata ?? new Response("Not found", { status: 404 });
    // #endregion
  }

  async function serveMcp(request: Request): Promise<Response> {
    // #region TODO 2: Let `handler` serve the request, but only if `authenticate` accepts it.
    // The tools must learn who is calling. From TODO 3 on, `sessions` serves 2025-11-25.
    const authInfo = await authenticate(request, settings);
    if (authInfo instanceof Response) return authInfo;
    // Without `authInfo`, the SDK would skip the scope check of every tool.
    if (await isLegacyRequest(request)) return sessions.fetch(request, authInfo);
    return handler.fetch(request, { authInfo });
    // #endregion
  }

  function announceToolChange(): void {
    // #region TODO 4: Tell the clients of both revisions that the list of tools has changed.
    // `proofread_drafts` is listed only while the proofreader is available. A client of 2026-07-28
    // listens with a `subscriptions/listen` request, which `handler` keeps open.
    handler.notify.toolsChanged();
    sessions.updateTools();
    // #endregion
  }

  settings.proofreader.onChange(announceToolChange);
  return { fetch: route };
}
