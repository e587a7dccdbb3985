// A real OpenID Connect provider for the tests of sign-in: node provider.ts SETTINGS_FILE
// Its login page has a button for each account, and loads nothing from elsewhere.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import Provider from "oidc-provider";

interface Settings {
  issuer: string;
  /** Of both clients, `weir` and `other`. */
  secret: string;
  redirectUri: string;
  /** The claims of each account. */
  accounts: Record<string, object>;
  /** In PEM, for an issuer with https. */
  tls?: { cert: string; key: string };
}

const settings: Settings = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const claimsOf = (account: string) => ({ sub: account, ...settings.accounts[account] });
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

const provider = new Provider(settings.issuer, {
  clients: ["weir", "other"].map((id) => ({
    client_id: id,
    client_secret: settings.secret,
    redirect_uris: [settings.redirectUri],
  })),
  claims: { email: ["email", "email_verified"], groups: ["groups"] },
  // Kubernetes reads the ID token alone, so the claims go there.
  conformIdTokenClaims: false,
  cookies: { keys: [randomUUID()] },
  features: { devInteractions: { enabled: false } },
  findAccount: (_: unknown, id: string) => ({ accountId: id, claims: () => claimsOf(id) }),
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  pkce: { required: () => true },
  renderError: (context: { body: object }, error: object) => {
    context.body = error;
  },
});

async function logIn(request: IncomingMessage, response: ServerResponse, account: string | null) {
  const { params } = await provider.interactionDetails(request, response);
  if (account === null) {
    const buttons = [...Object.keys(settings.accounts), "cancel"].map(
      (name) => `<button name="account" value="${name}">${name}</button>`,
    );
    response.setHeader("Content-Type", "text/html");
    response.end(`<!doctype html><title>Provider</title><form>${buttons.join("")}</form>`);
  } else if (account === "cancel") {
    await provider.interactionFinished(request, response, { error: "access_denied" });
  } else {
    const grant = new provider.Grant({ accountId: account, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId: account },
      consent: { grantId: await grant.save() },
    });
  }
}

/** What a script would get from a login tool. */
async function idToken(account: string, clientId: string): Promise<string> {
  const client = await provider.Client.find(clientId);
  const token = new provider.IdToken(claimsOf(account), { client });
  token.scope = "openid email groups";
  return token.issue({ use: "idtoken" });
}

const standard = provider.callback();

async function answer(request: IncomingMessage, response: ServerResponse) {
  const { pathname, searchParams: query } = new URL(request.url ?? "/", settings.issuer);
  if (pathname.startsWith("/interaction/")) {
    await logIn(request, response, query.get("account"));
  } else if (pathname === "/id-token") {
    response.end(await idToken(query.get("account") ?? "", query.get("client") ?? ""));
  } else {
    await standard(request, response);
  }
}

const { hostname, port } = new URL(settings.issuer);
(settings.tls ? https.createServer(settings.tls, answer) : http.createServer(answer)).listen(
  Number(port),
  hostname,
  () => console.log("the provider is listening"),
);
