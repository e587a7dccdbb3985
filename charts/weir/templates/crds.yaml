{{- /* Prints a line for each field of the schema .live that the schema .ours would strip. */}}
{{- define "weir.lostFields" }}
{{- $keepsAll := "x-kubernetes-preserve-unknown-fields" }}
{{- if or (not .ours) (and (get .live $keepsAll) (not (get .ours $keepsAll))) }}
{{- println .path }}
{{- else if not (get .ours $keepsAll) }}
{{- range $name, $field := .live.properties }}
{{- include "weir.lostFields" (dict "live" $field "ours" (get ($.ours.properties | default dict) $name) "path" (print $.path "." $name)) }}
{{- end }}
{{- range $container := list "items" "additionalProperties" }}
{{- if kindIs "map" (get $.live $container) }}
{{- include "weir.lostFields" (dict "live" (get $.live $container) "ours" (get $.ours $container) "path" (print $.path "[]")) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- /* Prints a line for each version and field that the cluster's CRD has, and this one lacks. */}}
{{- define "weir.lostByCrd" }}
{{- $ours := dict }}
{{- range .spec.versions }}
{{- $_ := set $ours .name .schema.openAPIV3Schema }}
{{- end }}
{{- $live := lookup .apiVersion .kind "" .metadata.name }}
{{- range dig "spec" "versions" list $live }}
{{- if hasKey $ours .name }}
{{- include "weir.lostFields" (dict "live" .schema.openAPIV3Schema "ours" (get $ours .name) "path" (print .name " ")) }}
{{- else if not .deprecated }}
{{- println "version" .name }}
{{- else if has .name (dig "status" "storedVersions" list $live) }}
{{- /* One in which nothing is stored may go, as it does in Flux's own upgrade. */}}
{{- println "version" .name "(run flux migrate)" }}
{{- end }}
{{- end }}
{{- end }}

{{- /* Templates, not crds/, since Helm never upgrades what is there. definitions/ links to config/crd. */}}
{{- $losses := list }}
{{- $switches := list }}
{{- $kept := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- if eq $crd.kind "CustomResourceDefinition" }}
{{- $switch := ternary "flux" "weir" (hasSuffix ".fluxcd.io" $crd.spec.group) }}
{{- if get $.Values.crds $switch }}
{{- with include "weir.lostByCrd" $crd | splitList "\n" | compact }}
{{- $losses = append $losses (printf "  %s: %s" $crd.metadata.name (slice . 0 (min 10 (len .)) | join ", ")) }}
{{- $switches = append $switches (printf "crds.%s=false" $switch) }}
{{- end }}
{{- /* flux-operator adds its kinds to these two lists, and its users' repositories name them. */}}
{{- with $list := get (dict "Alert" "eventSources" "Receiver" "resources") $crd.spec.names.kind }}
{{- range $crd.spec.versions }}
{{- $kind := (get .schema.openAPIV3Schema.properties.spec.properties $list).items.properties.kind }}
{{- $_ := set $kind "enum" (concat $kind.enum (list "FluxInstance" "ResourceSet" "ResourceSetInputProvider")) }}
{{- end }}
{{- end }}
---
{{ merge $crd $kept | toYaml }}
{{- end }}
{{- else if and $.Values.crds.weir (hasPrefix "ValidatingAdmissionPolicy" $crd.kind) }}
{{- /* It stays for as long as the CRD does, or Approvals forged after an uninstall would count later. */}}
---
{{ merge $crd $kept | toYaml }}
{{- end }}
{{- else }}
{{- fail "the chart has no CRDs: check it out with symbolic links, or use the packaged chart" }}
{{- end }}
{{- with $losses }}
{{- fail (printf "the cluster's CRDs have what this chart's lack, and replacing them would strip it from your objects:\n%s\nNothing was changed. Install a newer Weir, or keep the cluster's CRDs with --set %s" (join "\n" .) ($switches | uniq | join ",")) }}
{{- end }}
