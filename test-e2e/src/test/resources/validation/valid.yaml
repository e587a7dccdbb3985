# The API server accepts each of these. ValidationTest names them, and changes them.
apiVersion: apps/v1
kind: Deployment
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front]}]
  template:
    metadata: {labels: {app: web, tier: front}, annotations: {note: text}}
    spec:
      restartPolicy: Always
      dnsPolicy: ClusterFirst
      tolerations: [{key: gpu, operator: Exists, effect: NoSchedule}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      containers:
      - name: web
        image: web
        imagePullPolicy: Always
        ports: [{name: http, containerPort: 80, protocol: TCP}]
        env:
        - {name: A, value: a}
        - {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}
        - {name: C, valueFrom: {configMapKeyRef: {name: c, key: k}}}
        - {name: D, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        resources: {limits: {cpu: 0.5, memory: 1Gi}}
        readinessProbe: {httpGet: {port: http, scheme: HTTP}}
        livenessProbe: {tcpSocket: {port: 80}}
        securityContext: {privileged: false}
        volumeMounts: [{name: data, mountPath: /data}]
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: db
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: db}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: agent}]}
---
apiVersion: batch/v1
kind: Job
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}
---
apiVersion: batch/v1
kind: CronJob
spec:
  schedule: "@daily"
  concurrencyPolicy: Forbid
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: job, image: job}]}}}}
---
apiVersion: v1
kind: Service
spec: {type: ClusterIP, selector: {app: web}, ports: [{name: http, port: 80, targetPort: http, protocol: TCP}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec:
  rules:
  - http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec: {policyTypes: [Ingress], ingress: [{ports: [{port: 80, protocol: TCP}]}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
spec: {minAvailable: 50%}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
roleRef: {kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}]
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
---
apiVersion: v1
kind: ConfigMap
immutable: true
data: {a: b}
binaryData: {c: YQ==}
---
apiVersion: v1
kind: Secret
data: {a: YQ==}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
spec: {interval: 1h, prune: true, suspend: true, sourceRef: {kind: GitRepository, name: absent}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: Bucket
spec: {interval: 1h, timeout: 1m, suspend: true, bucketName: b, endpoint: b.example.com, secretRef: {name: s}}
---
apiVersion: validation.example.com/v1
kind: Gadget
spec:
  size: 2
  mode: Fast
  namespace: shop
  max-age: 5
  ratio: 1
  wait: 9m
  url: https://example.com
  note: text
  port: 80
  tags: [a, b]
  parts: [{name: a, count: 1}]
  source: {git: a}
  weights: {a: 1}
  opaque: {a: b}
  values: {image: {tag: a}, other: 1}
  template: {apiVersion: v1, kind: Pod}
