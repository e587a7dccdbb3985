package dev.weir.services.pull;

import dev.weir.api.meta.LocalReference;
import dev.weir.clients.http.ProxyServer;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Tls;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the Secrets that a source names, from its own namespace. */
public record Secrets(String namespace, Function<String, Optional<Map<String, byte[]>>> byName) {
  public static final String FAILED = "AuthenticationFailed";

  /** For a run, which a change of the Secret starts again. */
  public Secrets(ReconcileContext run) {
    this(run.key().namespace(), run::secret);
  }

  /** For a run that fetches for a source, which may be in another namespace. */
  public Secrets(ReconcileContext run, Key source) {
    this(source.namespace(), name -> run.secret(source.namespace(), name));
  }

  /** Interprets a Secret, if one is named. A fault in it is reported under its name. */
  public <T> Optional<T> read(
      @Nullable LocalReference reference, Function<SecretData, T> interpret) {
    if (reference == null) {
      return Optional.empty();
    }
    String name = "secret '%s/%s'".formatted(namespace, reference.name());
    SecretData data =
        byName
            .apply(reference.name())
            .map(SecretData::new)
            .orElseThrow(() -> new WeirException("failed to get " + name + ": not found"));
    try {
      return Optional.of(interpret.apply(data));
    } catch (Failure failure) {
      throw failure;
    } catch (WeirException e) {
      throw new WeirException(name + ": " + e.getMessage(), e);
    }
  }

  public Route route(@Nullable LocalReference certificates, @Nullable LocalReference proxy) {
    Tls tls = read(certificates, Secrets::requireTls).orElse(Tls.SYSTEM);
    return new Route(tls, read(proxy, ProxyServer::from));
  }

  private static Tls requireTls(SecretData data) {
    Tls tls = Tls.from(data);
    if (tls.equals(Tls.SYSTEM)) {
      throw new WeirException("it holds neither 'ca.crt' nor 'tls.crt' and 'tls.key'");
    }
    return tls;
  }
}
