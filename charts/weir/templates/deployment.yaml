{{- $domain := include "weir.clusterDomain" . }}
{{- $caSource := include "weir.caSource" . }}
{{- range $instance := include "weir.instances" . | fromJsonArray }}
{{- with $ }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $instance.name }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: weir
      app.kubernetes.io/component: {{ $instance.name }}
  template:
    metadata:
      {{- $labels := dict "app.kubernetes.io/component" $instance.name }}
      {{- /* Flux's stock PodMonitor selects this label, and none of its Services does. */}}
      {{- $labels = merge $labels (include "weir.labels" . | fromYaml) .Values.podLabels (dict "app" "kustomize-controller") }}
      labels:
        {{- toYaml $labels | nindent 8 }}
      {{- $annotations := deepCopy .Values.podAnnotations }}
      {{- if .Values.metrics.annotations }}
      {{- $_ := merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") }}
      {{- end }}
      {{- with .Values.extraCAs.pem }}
      {{- $_ := set $annotations "checksum/extra-cas" (sha256sum .) }}
      {{- end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: weir
      {{- include "weir.podSettings" . | nindent 6 }}
      containers:
        - name: manager
          {{- include "weir.containerSettings" . | nindent 10 }}
          args:
            - run
            - --enable-leader-election
            - --leader-election-pod=$(POD_NAME)
            - --watch-label-selector={{ $instance.selector }}
            - --storage-path=/data
            - --storage-adv-addr={{ $instance.artifacts }}.$(RUNTIME_NAMESPACE).svc.{{ $domain }}.
            - --log-level={{ .Values.logLevel }}
            {{- if .Values.singleNamespace }}
            - --watch-all-namespaces=false
            {{- end }}
            {{- if .Values.multiTenancy.enabled }}
            - --no-cross-namespace-refs
            - --no-remote-bases
            - --default-service-account={{ .Values.multiTenancy.defaultServiceAccount }}
            {{- end }}
            {{- if $caSource }}
            - --ca-file=/etc/weir/ca.crt
            {{- end }}
            {{- range .Values.mirrors }}
            - {{ include "weir.literal" (printf "--mirror=%s=%s" .from .to) }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: RUNTIME_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            {{- include "weir.environment" . | trim | nindent 12 }}
          ports:
            - {name: http-prom, containerPort: 8080}
            - {name: artifacts, containerPort: 9090}
            - {name: events, containerPort: 9091}
            - {name: receiver, containerPort: 9292}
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
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            {{- if $caSource }}
            - {name: extra-cas, mountPath: /etc/weir, readOnly: true}
            {{- end }}
      volumes:
        - name: data
          emptyDir: {{ toJson .Values.storage.emptyDir }}
        - name: tmp
          emptyDir: {}
        {{- with $caSource }}
        - name: extra-cas
          configMap:
            name: {{ quote . }}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: {{ $instance.name }}
{{- /* A budget over one replica would hang a node's drain. */}}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $instance.name }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "weir.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: weir
      app.kubernetes.io/component: {{ $instance.name }}
{{- end }}
{{- end }}
{{- end }}
