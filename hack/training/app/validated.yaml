apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 80, targetPort: http}]
  unknown: gives a warning
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              x-kubernetes-validations:
                - rule: "self.parts.all(a, self.parts.exists_one(b, a == b) && a.matches('^[a-z]+$'))"
                - rule: "self.parts.filter(a, a in ['x', 'y']).size() <= 1 ? !self.parts[0].startsWith('-') : true"
              properties:
                parts: {type: array, items: {type: string}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: one}
spec: {parts: [a, b]}
---
apiVersion: example.com/v1
kind: Unchecked
metadata: {name: one}
