# Written by `make crds` from the records in api/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: approvals.weir.dev
  labels:
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: v2.10.0
spec:
  group: weir.dev
  scope: Namespaced
  names:
    kind: Approval
    listKind: ApprovalList
    plural: approvals
    singular: approval
    categories:
    - all
    - fluxcd
    - weir
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Kind
      type: string
      jsonPath: .spec.owner.kind
    - name: Owner
      type: string
      jsonPath: .spec.owner.name
    - name: Approver
      type: string
      jsonPath: .spec.approver
    - name: Override
      type: boolean
      jsonPath: .spec.override
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    subresources: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            description: Who approves what.
            type: object
            required:
            - approver
            - owner
            - token
            x-kubernetes-validations:
            - rule: '!has(self.override) || !self.override || (has(self.reason) && self.reason.trim() != '''')'
              message: an override needs a reason
            - rule: self == oldSelf
              message: an approval cannot be changed
            properties:
              approver:
                description: The user who creates it. The API server refuses any other name.
                type: string
                maxLength: 1000
              override:
                description: Whether the change may also go outside its windows.
                type: boolean
              owner:
                description: The owner whose change it is.
                type: object
                required:
                - apiVersion
                - kind
                - name
                properties:
                  apiVersion:
                    description: Its API group and version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its name.
                    type: string
                  namespace:
                    description: Its namespace; absent if it has none.
                    type: string
              reason:
                description: Why; an override needs it.
                type: string
                maxLength: 500
              token:
                description: "The Hold's spec.token, which stands for one plan."
                type: string
          apiVersion:
            type: string
          kind:
            type: string
        description: "One person's consent to the change in a Hold. weir approve creates it, and Weir removes it."
