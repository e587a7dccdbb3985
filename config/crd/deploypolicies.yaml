# Written by `make crds` from the records in api/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deploypolicies.weir.dev
  labels:
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: v2.10.0
spec:
  group: weir.dev
  scope: Namespaced
  names:
    kind: DeployPolicy
    listKind: DeployPolicyList
    plural: deploypolicies
    singular: deploypolicy
    categories:
    - all
    - fluxcd
    - weir
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Ready
      type: string
      jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
    - name: Status
      type: string
      jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            description: What is wanted.
            type: object
            required:
            - owners
            x-kubernetes-validations:
            - rule: has(self.after) || has(self.approval) || has(self.onFailure) || has(self.windows)
              message: "set at least one of windows, approval, after and onFailure"
            properties:
              after:
                description: Owners that must have been healthy at the same revision first.
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    kind:
                      description: "Kustomization, HelmRelease or a Stack's kind."
                      type: string
                      default: Kustomization
                    kubeConfig:
                      description: "The cluster that it is in, by a Secret or ConfigMap of the policy's namespace; this cluster when absent."
                      type: object
                      x-kubernetes-validations:
                      - rule: has(self.configMapRef) != has(self.secretRef)
                        message: set exactly one of configMapRef and secretRef
                      properties:
                        configMapRef:
                          description: A ConfigMap with the cluster's address and the identity provider to use.
                          type: object
                          required:
                          - name
                          properties:
                            name:
                              description: The object's name.
                              type: string
                        secretRef:
                          description: A Secret with a kubeconfig.
                          type: object
                          required:
                          - name
                          properties:
                            name:
                              description: The object's name.
                              type: string
                            key:
                              description: "The entry; value, then value.yaml, when absent."
                              type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace; that of the policy when absent.
                      type: string
                    soak:
                      description: How long it must have been healthy at the revision.
                      type: string
                      default: 0s
                      pattern: "^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$"
                maxItems: 50
              approval:
                description: Whether each change waits until somebody approves it.
                type: boolean
              onFailure:
                description: Rollback undoes a change that fails its health check.
                type: string
                enum:
                - Rollback
              owners:
                description: "The owners that it selects: those that match any entry."
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      description: "Kustomization, HelmRelease, Stack, a Stack's kind or ArtifactGenerator; any of them when absent."
                      type: string
                    matchLabels:
                      description: Labels that the owner must have.
                      type: object
                      additionalProperties:
                        type: string
                    name:
                      description: "The owner's name, which may end in *."
                      type: string
                    namespace:
                      description: "The owner's namespace, which may end in *. Only a policy in Weir's namespace reaches others."
                      type: string
                minItems: 1
                maxItems: 200
              windows:
                description: "When changes may go, and when not."
                type: array
                items:
                  type: object
                  required:
                  - type
                  properties:
                    duration:
                      description: "How long the window lasts from each start, such as 8h, by the wall clock of its time zone."
                      type: string
                    from:
                      description: "When the window begins, such as 2027-12-20 or 2027-12-20T18:00."
                      type: string
                    reason:
                      description: Why the window is there. A change that waits shows it.
                      type: string
                      maxLength: 500
                    schedule:
                      description: A cron expression of five fields for each start of the window.
                      type: string
                    timeZone:
                      description: "The time zone of the schedule or the dates, such as Europe/Berlin."
                      type: string
                      default: UTC
                    type:
                      description: "Changes go only inside an Allow window, if there is one, and never inside a Deny window."
                      type: string
                      enum:
                      - Allow
                      - Deny
                    until:
                      description: When the window ends. A date without a time includes that day.
                      type: string
                maxItems: 200
          status:
            description: What was last observed.
            type: object
            properties:
              conditions:
                description: The object's state; Ready sums it up.
                type: array
                items:
                  type: object
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  properties:
                    type:
                      description: "The aspect, such as Ready."
                      type: string
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                      maxLength: 316
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      description: "Why, as one CamelCase word."
                      type: string
                      pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      minLength: 1
                      maxLength: 1024
                    message:
                      description: "Why, for a person."
                      type: string
                      maxLength: 32768
                    observedGeneration:
                      description: The generation that the condition was written for.
                      type: integer
                      format: int64
                      minimum: 0
                    lastTransitionTime:
                      description: "When the status, reason or message last changed."
                      type: string
                      format: date-time
              lastHandledReconcileAt:
                description: The last value of the requestedAt annotation that was acted on.
                type: string
              observedGeneration:
                description: The last generation that was reconciled to its end.
                type: integer
                format: int64
            default:
              observedGeneration: -1
          apiVersion:
            type: string
          kind:
            type: string
        description: "Says when the changes of some owners may go, and what follows one that fails."
