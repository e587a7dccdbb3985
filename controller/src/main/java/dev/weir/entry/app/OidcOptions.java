package dev.weir.entry.app;

import dev.weir.clients.http.Urls;
import dev.weir.clients.oidc.OidcClient;
import dev.weir.features.console.ClaimMapping;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that say how people sign in. Those that kube-apiserver has too have its names. */
final class OidcOptions {
  @Option(
      names = "--oidc-issuer-url",
      required = true,
      paramLabel = "URL",
      description = "The OpenID Connect provider.")
  String issuer = "";

  @Option(
      names = "--oidc-client-id",
      required = true,
      paramLabel = "ID",
      description = "The console's client there, and so the audience of ID tokens.")
  String clientId = "";

  @Option(
      names = "--oidc-client-secret-file",
      required = true,
      paramLabel = "FILE",
      description = "That client's secret. It is read at each sign-in.")
  Path secretFile = Path.of("");

  @Option(
      names = "--oidc-scope",
      paramLabel = "SCOPE",
      description =
          "A scope beside openid. Repeatable (default: email, profile, and groups if the provider has it).")
  List<String> scopes = new ArrayList<>();

  @Option(
      names = "--oidc-username-claim",
      paramLabel = "CLAIM",
      description = "The claim with the user's name (default: email).")
  String usernameClaim = "email";

  @Option(
      names = "--oidc-username-prefix",
      paramLabel = "TEXT",
      description = "Goes before the user's name; - for none (default: oidc:).")
  String usernamePrefix = "oidc:";

  @Option(
      names = "--oidc-groups-claim",
      paramLabel = "CLAIM",
      description = "The claim with the user's groups (default: groups).")
  String groupsClaim = "groups";

  @Option(
      names = "--oidc-groups-prefix",
      paramLabel = "TEXT",
      description = "Goes before each group; - for none (default: oidc:).")
  String groupsPrefix = "oidc:";

  @Option(
      names = "--oidc-group",
      paramLabel = "NAME",
      description = "A group that counts, with its prefix. Repeatable (default: all).")
  List<String> groups = new ArrayList<>();

  OidcClient.Settings client() {
    if (!Urls.isSecure(issuer)) {
      throw new WeirException("--oidc-issuer-url must be an https URL, or one on loopback");
    }
    if (clientId.isBlank() || scopes.stream().anyMatch(String::isBlank)) {
      throw new WeirException("--oidc-client-id and --oidc-scope may not be empty");
    }
    // So that a missing secret shows at the start, and not at the first sign-in.
    secret();
    return new OidcClient.Settings(issuer, clientId, this::secret, List.copyOf(scopes));
  }

  ClaimMapping claims() {
    return new ClaimMapping(
        usernameClaim,
        prefix(usernamePrefix),
        groupsClaim,
        prefix(groupsPrefix),
        Set.copyOf(groups));
  }

  private static String prefix(String flag) {
    return flag.equals("-") ? "" : flag;
  }

  private String secret() {
    try {
      String secret = Files.readString(secretFile).strip();
      if (secret.isEmpty()) {
        throw new WeirException("--oidc-client-secret-file: " + secretFile + " is empty");
      }
      return secret;
    } catch (IOException e) {
      throw new WeirException("--oidc-client-secret-file: cannot read " + secretFile + ": " + e, e);
    }
  }
}
