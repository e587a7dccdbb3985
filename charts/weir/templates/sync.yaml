{{- /*
A hook writes these two. Helm cannot make an object in the release that makes its CRD, and what
Helm does not own, no uninstall, rollback or clean-up of Helm's can delete.
*/}}
{{- with .Values.sync }}
{{- if .url }}
{{- $kind := .kind | default (ternary "OCIRepository" (ternary "GitRepository" "Bucket" (empty .bucketName)) (hasPrefix "oci://" .url)) }}
{{- $further := dict "GitRepository" "gitRepository" "OCIRepository" "ociRepository" "Bucket" "bucket" }}
{{- /* Ignoring one could drop a signature check without a word. */}}
{{- range $other, $value := omit $further $kind }}
{{- if get $.Values.sync $value }}
{{- fail (printf "sync.%s is set, but the source is of the kind %s: use sync.%s" $value $kind (get $further $kind)) }}
{{- end }}
{{- end }}
{{- $misplaced := dict "branch" (and (ne $kind "GitRepository") (ne .branch "main")) "tag" (and (eq $kind "Bucket") .tag) "bucketName" (and (ne $kind "Bucket") .bucketName) }}
{{- range $value, $isSet := $misplaced }}
{{- if $isSet }}
{{- fail (printf "sync.%s is set, but a source of the kind %s has none" $value $kind) }}
{{- end }}
{{- end }}
{{- $source := dict "interval" .interval }}
{{- if eq $kind "Bucket" }}
{{- $_ := merge $source (dict "endpoint" .url "bucketName" (required "a Bucket needs sync.bucketName" .bucketName)) }}
{{- else if and (eq $kind "OCIRepository") (hasPrefix "oci://" .url) }}
{{- $_ := merge $source (dict "url" .url "ref" (dict "tag" (.tag | default "latest"))) }}
{{- else if and (eq $kind "GitRepository") (regexMatch "^(http|https|ssh)://" .url) }}
{{- $_ := merge $source (dict "url" .url "ref" (ternary (dict "branch" .branch) (dict "tag" .tag) (empty .tag))) }}
{{- else }}
{{- fail (printf "sync.url is no URL for the kind %s: Git's begin with http://, https:// or ssh://, a registry's with oci://, and a bucket's endpoint needs sync.bucketName" $kind) }}
{{- end }}
{{- with .secretName }}
{{- $_ := set $source "secretRef" (dict "name" .) }}
{{- end }}
{{- range $field, $value := get . (get $further $kind) | default dict }}
{{- $_ := set $source $field $value }}
{{- end }}
{{- $applier := dict "path" .path "prune" .prune "deletionPolicy" "Orphan" "interval" "10m" "retryInterval" "1m" "sourceRef" (dict "kind" $kind "name" .name) }}
{{- if $.Values.multiTenancy.enabled }}
{{- $_ := set $applier "serviceAccountName" "weir" }}
{{- end }}
{{- range $field, $value := .kustomization }}
{{- $_ := set $applier $field $value }}
{{- end }}
{{- $metadata := dict "name" .name "namespace" $.Release.Namespace }}
apiVersion: v1
kind: Pod
metadata:
  name: weir-first-sync
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "weir.labels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  restartPolicy: Never
  serviceAccountName: weir
  {{- include "weir.podSettings" $ | nindent 2 }}
  containers:
    - name: first-sync
      {{- include "weir.containerSettings" $ | nindent 6 }}
      args:
        - first-sync
        - {{ dict "apiVersion" "source.toolkit.fluxcd.io/v1" "kind" $kind "metadata" $metadata "spec" $source | toJson | include "weir.literal" }}
        - {{ dict "apiVersion" "kustomize.toolkit.fluxcd.io/v1" "kind" "Kustomization" "metadata" $metadata "spec" $applier | toJson | include "weir.literal" }}
{{- end }}
{{- end }}
