{{- if (.Values.ui).enabled }}
{{- $ui := .Values.ui }}
{{- if .Values.singleNamespace }}
{{- fail "ui.enabled cannot go with singleNamespace, since impersonation is a right in the whole cluster; use weir ui" }}
{{- end }}
{{- $missing := list }}
{{- range $name, $value := dict "url" $ui.url "oidc.issuerUrl" $ui.oidc.issuerUrl "oidc.clientId" $ui.oidc.clientId "oidc.secretName" $ui.oidc.secretName }}
{{- if not $value }}
{{- $missing = append $missing (print "ui." $name) }}
{{- end }}
{{- end }}
{{- with $missing }}
{{- fail (printf "ui.enabled needs %s; the console has no anonymous mode" (join ", " .)) }}
{{- end }}
{{- $caSource := include "weir.caSource" . }}
{{- /* The controller's settings, but with the console's own size and environment. */}}
{{- $values := set (set (set (deepCopy .Values) "resources" $ui.resources) "env" $ui.env) "javaOptions" "" }}
{{- $own := dict "Values" $values "Chart" .Chart }}
{{- $flags := list
      (print "--url=" $ui.url)
      (print "--session-life=" $ui.sessionLife)
      (print "--oidc-issuer-url=" $ui.oidc.issuerUrl)
      (print "--oidc-client-id=" $ui.oidc.clientId)
      "--oidc-client-secret-file=/etc/weir-ui/client-secret"
      (print "--oidc-username-claim=" $ui.oidc.usernameClaim)
      (print "--oidc-username-prefix=" $ui.oidc.usernamePrefix)
      (print "--oidc-groups-claim=" $ui.oidc.groupsClaim)
      (print "--oidc-groups-prefix=" $ui.oidc.groupsPrefix) }}
{{- range $ui.oidc.scopes }}
{{- $flags = append $flags (print "--oidc-scope=" .) }}
{{- end }}
{{- /* The API server refuses a whole request for one group that may not be impersonated. */}}
{{- range $ui.impersonate.groups }}
{{- $flags = append $flags (print "--oidc-group=" .) }}
{{- end }}
{{- with $ui.clusterName }}
{{- $flags = append $flags (print "--cluster-name=" .) }}
{{- end }}
{{- range include "weir.instances" . | fromJsonArray }}
{{- $flags = append $flags (printf "--artifact-server=http://%s.%s.svc.%s." .artifacts $.Release.Namespace (include "weir.clusterDomain" $)) }}
{{- end }}
{{- /* The diff of two revisions fetches sources, under the controller's rules. */}}
{{- range .Values.mirrors }}
{{- $flags = append $flags (printf "--mirror=%s=%s" .from .to) }}
{{- end }}
{{- $extra := .Values.extraArgs | default list }}
{{- if or .Values.multiTenancy.enabled (has "--no-remote-bases" $extra) (has "--no-remote-bases=true" $extra) }}
{{- $flags = append $flags "--no-remote-bases" }}
{{- end }}
{{- if $caSource }}
{{- $flags = append $flags "--ca-file=/etc/weir/ca.crt" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: weir-ui
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.uiLabels" . | nindent 4 }}
spec:
  # Sessions are in the pod's memory.
  replicas: 1
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: weir-ui
  template:
    metadata:
      {{- $labels := omit .Values.podLabels "app" "app.kubernetes.io/part-of" "app.kubernetes.io/component" }}
      labels:
        {{- merge (include "weir.uiLabels" . | fromYaml) $labels | toYaml | nindent 8 }}
      {{- $annotations := omit .Values.podAnnotations "prometheus.io/scrape" "prometheus.io/port" }}
      {{- with .Values.extraCAs.pem }}
      {{- $_ := set $annotations "checksum/extra-cas" (sha256sum .) }}
      {{- end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: weir-ui
      {{- include "weir.podSettings" . | nindent 6 }}
      containers:
        - name: ui
          {{- include "weir.containerSettings" $own | nindent 10 }}
          args:
            - ui-server
            {{- range $flags }}
            - {{ include "weir.literal" . }}
            {{- end }}
            {{- range $ui.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            {{- include "weir.environment" $own | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: healthz, containerPort: 9440}
          startupProbe:
            httpGet: {path: /healthz, port: healthz}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /healthz, port: healthz}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: healthz}
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 5
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: oidc, mountPath: /etc/weir-ui, readOnly: true}
            {{- if $caSource }}
            - {name: extra-cas, mountPath: /etc/weir, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: oidc
          secret:
            secretName: {{ quote $ui.oidc.secretName }}
            items: [{key: {{ quote $ui.oidc.secretKey }}, path: client-secret}]
        {{- with $caSource }}
        - name: extra-cas
          configMap:
            name: {{ quote . }}
        {{- end }}
{{- end }}
