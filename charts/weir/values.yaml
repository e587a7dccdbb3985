image:
  # Where `make image` put it. The default is the name in the archive, for nodes that imported that.
  repository: localhost/weir
  # Empty for the chart's appVersion. To pin a digest, write 0.1.0@sha256:...
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# The first source and Kustomization, made if `url` is set. They outlive an uninstall, and
# deleting the Kustomization leaves what it applied (deletionPolicy: Orphan).
sync:
  # A Git URL, an oci:// URL, or the endpoint of a bucket such as s3.example.com.
  url: ""
  # GitRepository, OCIRepository or Bucket. Empty to tell by `url` and `bucketName`.
  kind: ""
  name: flux-system
  # Of a GitRepository.
  branch: main
  # Of an OCIRepository, where empty means latest, or of a GitRepository in place of the branch.
  tag: ""
  # Of a Bucket.
  bucketName: ""
  path: ./
  # A Secret with credentials, as `flux create secret` makes it.
  secretName: ""
  # How often the source is asked for a new revision.
  interval: 1m
  prune: true
  # Further fields for the two specs, such as `ref: {semver: 1.x}`, `verify` or `decryption`. Each
  # replaces the field of its name. Of the first three, only that of the source's kind may be set.
  gitRepository: {}
  ociRepository: {}
  bucket: {}
  kustomization: {}

# CRDs upgrade with the chart and outlive an uninstall.
crds:
  # Turn off where Flux's are already there and something else keeps them.
  flux: true
  # Those of the group weir.dev, and the admission policy that checks Approvals.
  weir: true

# Pods for each shard. One leads, and the others stand by with warm caches.
replicas: 1

# Each name adds a Deployment for the objects labelled sharding.fluxcd.io/key=NAME.
shards: []

# Serve only the release's namespace, with rights in no other.
singleNamespace: false

multiTenancy:
  # Refuses references across namespaces and remote bases, and applies everything as a service
  # account of the object's own namespace.
  enabled: false
  # For objects that name none.
  defaultServiceAccount: default

# debug, info or error.
logLevel: info
# Further flags of `weir run`, such as --concurrent=32.
extraArgs: []
# Further environment variables, as in a container's spec. One that `proxy` or `javaOptions` sets
# is replaced, so a NO_PROXY here must name the cluster's Services itself.
env: []
# Further JVM options. The heap may grow to 70% of the memory limit unless -Xmx is among them.
javaOptions: ""

# For Git, Helm repositories, registries and notifications; never for the API server. For a proxy
# with a password, set HTTPS_PROXY from a Secret in `env` instead.
proxy:
  http: ""
  https: ""
  # Hosts, domains and CIDRs. The cluster's Services are always exempt.
  noProxy: []

# Certificate authorities to trust as well as the public ones.
extraCAs:
  pem: ""
  # Or a ConfigMap that has them under the key ca.crt. It is read at start.
  configMap: ""

# Fetch what lies under one URL from another, such as
# {from: "oci://ghcr.io", to: "oci://registry.example.com/ghcr"}.
mirrors: []

clusterDomain: cluster.local

# The names are Flux's, so that other controllers and webhooks work unchanged. Choose others while
# Flux's own Services are in the namespace. All listen on port 80 and lead to the leader.
services:
  artifacts: source-controller
  events: notification-controller
  receiver: webhook-receiver

# Exposes the path /hook/ of the webhook receiver.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}

# Opens metrics and webhooks to all, and artifacts and events to the release's namespace.
networkPolicy:
  enabled: true
  # Further peers that may download artifacts and post events.
  trustedPeers: []
  # Egress rules. Empty leaves egress open.
  egress: []

# The console, as a Deployment of its own with OIDC sign-in. See docs/console-install.md. It has the
# image, proxy, extra CAs and scheduling of the controller.
ui:
  enabled: false
  # Where people open it, such as https://weir.example.com, or http://localhost:8080 for a port
  # forward. The OIDC client's redirect URI is this with /auth/callback.
  url: ""
  # What the pages call the cluster. Empty for the host of `url`.
  clusterName: ""
  oidc:
    issuerUrl: ""
    clientId: ""
    # A Secret in the release's namespace with the client's secret, and its key there.
    secretName: ""
    secretKey: client-secret
    # Beside openid. Empty for email, profile, and groups if the provider has that scope.
    scopes: []
    # As kube-apiserver's flags of these names. A prefix of "-" is none.
    usernameClaim: email
    usernamePrefix: "oidc:"
    groupsClaim: groups
    groupsPrefix: "oidc:"
  # How long a sign-in lasts, and with it the groups that the user had then.
  sessionLife: 8h
  # The only users and groups that the console may act as, with their prefixes. While either list
  # is empty, whoever takes over its pod can become a cluster administrator.
  impersonate:
    users: []
    groups: []
  # The API groups of Stacks' instances, which the console must watch to show them.
  stackGroups: []
  # For the host of `url`.
  ingress:
    enabled: false
    className: ""
    tlsSecretName: ""
    annotations: {}
  # With networkPolicy.enabled.
  networkPolicy:
    # The peers that may reach it, such as the ingress controller. Empty for all.
    from: []
    # Egress rules beside the one for artifacts. Empty leaves egress open.
    egress: []
  # Further flags of `weir ui-server`, and environment variables.
  extraArgs: []
  env: []
  resources:
    requests:
      cpu: 50m
      memory: 256Mi
    limits:
      memory: 1Gi

metrics:
  # Adds prometheus.io/scrape and prometheus.io/port to the pods.
  annotations: false
  # These two need Prometheus Operator. Give them the labels that your Prometheus selects.
  podMonitor:
    enabled: false
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    memory: 1Gi

# The volume for Git repositories and artifacts. Nothing in it needs to last.
storage:
  emptyDir: {}

serviceAccountAnnotations: {}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}

# RKE2 sets these. A system registry replaces the host of image.repository, and a cluster domain
# here wins over the one above.
global:
  systemDefaultRegistry: ""
  clusterDomain: ""
  cattle:
    systemDefaultRegistry: ""
