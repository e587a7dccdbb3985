# Written by `make crds` from the records in api/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- alerts.yaml
- approvals.yaml
- artifactgenerators.yaml
- buckets.yaml
- deploypolicies.yaml
- externalartifacts.yaml
- gitrepositories.yaml
- helmcharts.yaml
- helmreleases.yaml
- helmrepositories.yaml
- holds.yaml
- kustomizations.yaml
- ocirepositories.yaml
- providers.yaml
- receivers.yaml
- stacks.yaml
- approvals-admission.yaml
- approvals-admission-binding.yaml
