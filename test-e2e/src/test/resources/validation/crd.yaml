apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.validation.example.com}
spec:
  group: validation.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size, mode]
            x-kubernetes-validations:
            - rule: self.size <= self.limit
            - rule: "!has(self.__namespace__) || self.__namespace__.matches('^[a-z]')"
            - rule: "!has(self.max__dash__age) || self.max__dash__age < 100"
            - rule: "!has(self.ratio) || self.ratio / 2.0 >= 0.5"
            - rule: "!has(self.wait) || self.wait < self.timeout"
            - rule: "!has(self.url) || isURL(self.url)"
            properties:
              size: {type: integer, minimum: 1, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              limit: {type: integer, default: 10}
              mode: {type: string, enum: [Fast, Safe], default: Safe}
              namespace: {type: string, maxLength: 8}
              max-age: {type: integer}
              ratio: {type: number}
              wait: {type: string, format: duration}
              timeout: {type: string, format: duration, default: 10m}
              url: {type: string}
              note: {type: string, nullable: true}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              zone: {type: string, default: a, x-kubernetes-validations: [{rule: self == oldSelf}]}
              tags:
                type: array
                maxItems: 3
                x-kubernetes-list-type: set
                items: {type: string, maxLength: 8}
                x-kubernetes-validations: [{rule: self == oldSelf}]
              parts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    count: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [oci]}]
                properties: {git: {type: string}, oci: {type: string}}
              weights: {type: object, additionalProperties: {type: integer}}
              opaque: {type: object}
              values:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {image: {type: object, properties: {tag: {type: string}}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
