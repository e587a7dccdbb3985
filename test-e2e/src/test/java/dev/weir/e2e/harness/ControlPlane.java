package dev.weir.e2e.harness;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * etcd and kube-apiserver, with RBAC, service account tokens, Weir's CRDs and the namespace
 * flux-system. It has no node, and no built-in controller unless asked: nothing collects garbage,
 * finishes a namespace's deletion or writes a workload's status.
 */
public final class ControlPlane implements Cluster, AutoCloseable {
  private static final int USERS = 200;
  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules: [{level: Metadata, userGroups: [audited, "system:serviceaccounts:audited"]}]
      """;

  private final Path folder = Host.folder("cluster");
  private final Path certificate = folder.resolve("certs/apiserver.crt");
  private final int port = Host.freePort();
  private final String secret = UUID.randomUUID().toString();
  private final AtomicInteger users = new AtomicInteger();
  private final List<Daemon> daemons = new CopyOnWriteArrayList<>();
  private final List<Daemon> clients = new CopyOnWriteArrayList<>();
  private final AuditLog audit = new AuditLog(folder.resolve("audit.log"));
  private final Path kubeconfig;
  private final Daemon apiServer;
  private final Kube kube;

  /** Starts one, with further flags for kube-apiserver. Most tests share {@link Sandbox}'s. */
  public ControlPlane(String... flags) {
    this(Host.ROOT, flags);
  }

  /** The same with the CRDs of another checkout of Weir, such as an earlier release. */
  public ControlPlane(Path checkout, String... flags) {
    apiServer = startApiServer(startEtcd(), flags);
    apiServer.awaitReady(() -> Files.exists(folder.resolve("certs/apiserver.key")));
    kube =
        new Kube(url(), certificate, token("admin"), namespace -> Daemon.tails(clients, namespace));
    kubeconfig = kubeconfigFor(token("admin"));
    apiServer.awaitReady(this::isReady);
    kube.installCrds(checkout);
    kube.createNamespace("flux-system");
  }

  /** An administrator's client, whose requests are not audited. */
  @Override
  public Kube kube() {
    return kube;
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  public String url() {
    return "https://127.0.0.1:" + port;
  }

  @Override
  public Command run(List<String> line) {
    Map<String, String> environment =
        Map.of("KUBECONFIG", kubeconfig.toString(), "HOME", folder.toString());
    return Command.run(line, environment, new byte[0]);
  }

  /** An administrator whose requests are recorded. */
  public record User(String name, Path kubeconfig, Kube kube, AuditLog audit) {
    public List<ApiRequest> requests() {
      return audit.requestsOf(name);
    }
  }

  /** What a service account of the namespace {@code audited} has sent. */
  public List<ApiRequest> requestsOfAudited(String serviceAccount) {
    return audit.requestsOf("system:serviceaccount:audited:" + serviceAccount);
  }

  /** An administrator for one controller. */
  public User newUser() {
    String name = "weir-" + users.getAndIncrement();
    return new User(name, kubeconfigFor(token(name)), kube.as(token(name)), audit);
  }

  /** A self-contained kubeconfig for a bearer token, such as a service account's. */
  public Path kubeconfigFor(String token) {
    return Host.write(
        Host.folder("kubeconfig").resolve("config"),
        """
        apiVersion: v1
        kind: Config
        current-context: local
        contexts: [{name: local, context: {cluster: local, user: local, namespace: flux-system}}]
        clusters: [{name: local, cluster: {server: "%s", certificate-authority-data: "%s"}}]
        users: [{name: local, user: {token: "%s"}}]
        """
            .formatted(url(), Certificates.base64(certificate), token));
  }

  /** Runs the named built-in controllers, such as deployment, namespace or garbagecollector. */
  public void startControllers(String... names) {
    start(
        List.of(
            "kube-controller-manager",
            "--kubeconfig=" + kubeconfig,
            "--controllers=" + String.join(",", names),
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=5000",
            "--kube-api-burst=10000",
            "--concurrent-deployment-syncs=20",
            "--concurrent-replicaset-syncs=20",
            "--root-ca-file=" + certificate,
            "--service-account-private-key-file=" + folder.resolve("accounts.key")));
  }

  /** etcd, kube-apiserver and, once started, kube-controller-manager. */
  public List<Daemon> processes() {
    return List.copyOf(daemons);
  }

  public void killApiServer() {
    apiServer.kill();
  }

  /** Brings the API server back on the same port with the same data, breaking every watch. */
  public void restartApiServer() {
    apiServer.restart();
    apiServer.awaitReady(this::isReady);
  }

  /** Copies etcd's data, and gives the step that restores it and restarts the API server. */
  public Runnable backUp() {
    Daemon etcd = daemons.getFirst();
    String data = folder.resolve("etcd").toString();
    String backup = Host.folder("backup").resolve("etcd").toString();
    etcd.freeze();
    Command.run("cp", "-R", data, backup).ok();
    etcd.thaw();
    return () -> {
      apiServer.kill();
      etcd.kill();
      Command.run("rm", "-r", data).ok();
      Command.run("cp", "-R", backup, data).ok();
      etcd.restart();
      restartApiServer();
    };
  }

  @Override
  public void close() {
    clients.forEach(Daemon::kill);
    daemons.reversed().forEach(Daemon::kill);
  }

  /** Ties a controller to this cluster, and quotes its log when a wait fails. */
  public void attach(Daemon client) {
    clients.add(client);
  }

  private String startEtcd() {
    String clientUrl = "http://127.0.0.1:" + Host.freePort();
    String peerUrl = "http://127.0.0.1:" + Host.freePort();
    start(
        List.of(
            "etcd",
            "--data-dir=" + folder.resolve("etcd"),
            "--unsafe-no-fsync",
            "--listen-client-urls=" + clientUrl,
            "--advertise-client-urls=" + clientUrl,
            "--listen-peer-urls=" + peerUrl,
            "--initial-advertise-peer-urls=" + peerUrl,
            "--initial-cluster=default=" + peerUrl));
    return clientUrl;
  }

  private Daemon startApiServer(String etcd, String... flags) {
    Path key = Host.write(folder.resolve("accounts.key"), Certificates.newPrivateKey());
    List<String> line =
        new ArrayList<>(
            List.of(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--cert-dir=" + certificate.getParent(),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                // WatchList needs progress notices that etcd 3.4 lacks.
                "--feature-gates=WatchList=false",
                // No controller creates the default account that this plugin wants for pods.
                "--disable-admission-plugins=ServiceAccount",
                "--authorization-mode=RBAC",
                "--token-auth-file=" + Host.write(folder.resolve("tokens.csv"), tokens()),
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key,
                "--audit-policy-file=" + Host.write(folder.resolve("audit.yaml"), AUDIT_POLICY),
                "--audit-log-path=" + folder.resolve("audit.log"),
                "--audit-log-maxsize=100000"));
    line.addAll(List.of(flags));
    return start(line);
  }

  private String tokens() {
    StringBuilder lines = new StringBuilder(token("admin") + ",admin,admin,system:masters\n");
    for (int user = 0; user < USERS; user++) {
      String name = "weir-" + user;
      lines.append("%s,%s,%s,\"system:masters,audited\"\n".formatted(token(name), name, name));
    }
    return lines.toString();
  }

  private String token(String user) {
    return user + "-" + secret;
  }

  private Daemon start(List<String> line) {
    // Trades memory for CPU time, which the tests are short of.
    Daemon daemon = new Daemon(line, Map.of("GOGC", "200"));
    daemons.add(daemon);
    return daemon;
  }

  private boolean isReady() {
    try {
      return kube.send("GET", "/readyz", "text/plain", "").statusCode() == 200;
    } catch (UncheckedIOException _) {
      return false;
    }
  }
}
