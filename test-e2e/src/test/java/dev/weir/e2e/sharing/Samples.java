package dev.weir.e2e.sharing;

/** A valid manifest of each of many built-in kinds, for {@link RandomManifests} to start from. */
final class Samples {
  /**
   * What must exist before them: their namespaces, and objects that have admission fill fields in.
   */
  static final String SURROUNDINGS =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: random}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: limited}}
      ---
      apiVersion: v1
      kind: LimitRange
      metadata: {name: defaults, namespace: random}
      spec: {limits: [{type: Container, default: {cpu: "2", memory: 1Gi}}]}
      ---
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
      provisioner: disks.example.com
      """;

  private static final String POD =
      """
      nodeSelector: {zone: a}, tolerations: [{key: spot, operator: Exists}],
        volumes: [{name: tmp, emptyDir: {}}, {name: conf, configMap: {name: conf}}],
        initContainers: [{name: init, image: "init:1", securityContext: {}}],
        containers: [{name: main, image: "app:1", args: [serve], ports: [{containerPort: 80, protocol: TCP}],
          env: [{name: A, value: b}, {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}],
          volumeMounts: [{name: tmp, mountPath: /tmp, readOnly: true}],
          readinessProbe: {httpGet: {port: 80}, periodSeconds: 3}, livenessProbe: {grpc: {port: 90}}}]\
      """;

  private static final String WEBHOOKS =
      """
      webhooks: [{name: check.example.com, admissionReviewVersions: [v1], sideEffects: None,
        clientConfig: {service: {name: check, namespace: random}},
        rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [things]}]}]\
      """;

  /** One to an entry, each begun by its apiVersion and kind. */
  static final String ALL =
      """
      v1 Pod spec: {$POD}
      v1 PodTemplate template: {spec: {$POD}}
      v1 ReplicationController spec: {replicas: 2, template: {metadata: {labels: {app: a}}, spec: {$POD}}}
      v1 Service spec: {selector: {app: a}, ports: [{port: 80, protocol: TCP}]}
      v1 Service spec: {type: LoadBalancer, ports: [{name: a, port: 80, protocol: TCP, targetPort: http}]}
      v1 Endpoints subsets: [{addresses: [{ip: 10.1.1.1}], ports: [{port: 80}]}]
      v1 ConfigMap data: {a: b}, binaryData: {c: ZA==}
      v1 Secret data: {a: Yg==}
      v1 ServiceAccount automountServiceAccountToken: true, imagePullSecrets: [{name: pull}]
      v1 Namespace spec: {}
      v1 LimitRange spec: {limits: [{type: Container, max: {cpu: 1500m}}]}
      v1 ResourceQuota spec: {hard: {pods: 10}}
      v1 PersistentVolumeClaim spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      v1 PersistentVolume spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: d, volumeHandle: h}}
      apps/v1 Deployment spec: {replicas: 2, minReadySeconds: 5, $WORKLOAD}
      apps/v1 DaemonSet spec: {$WORKLOAD}
      apps/v1 ReplicaSet spec: {$WORKLOAD}
      apps/v1 StatefulSet spec: {$WORKLOAD,
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}
      batch/v1 Job spec: {template: {spec: {restartPolicy: Never, $POD}}}
      batch/v1 CronJob spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, $POD}}}}}
      autoscaling/v1 HorizontalPodAutoscaler spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
      autoscaling/v2 HorizontalPodAutoscaler spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a},
        metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}
      policy/v1 PodDisruptionBudget spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}
      networking.k8s.io/v1 Ingress spec: {tls: [{hosts: [a.example.com]}],
        rules: [{host: a.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
      networking.k8s.io/v1 IngressClass spec: {controller: example.com/ingress}
      networking.k8s.io/v1 NetworkPolicy spec: {ingress: [{from: [{podSelector: {matchLabels: {app: a}}}], ports: [{port: 80}]}]}
      discovery.k8s.io/v1 EndpointSlice addressType: IPv4, endpoints: [{addresses: [10.1.1.1]}]
      rbac.authorization.k8s.io/v1 Role rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      rbac.authorization.k8s.io/v1 ClusterRole rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      rbac.authorization.k8s.io/v1 RoleBinding roleRef: {kind: Role, name: a}, subjects: [{kind: User, name: a}]
      rbac.authorization.k8s.io/v1 ClusterRoleBinding roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: Group, name: a}]
      storage.k8s.io/v1 StorageClass provisioner: disks.example.com, parameters: {type: ssd}
      storage.k8s.io/v1 CSIDriver spec: {attachRequired: true}
      scheduling.k8s.io/v1 PriorityClass value: 10
      node.k8s.io/v1 RuntimeClass handler: runc
      coordination.k8s.io/v1 Lease spec: {holderIdentity: a}
      resource.k8s.io/v1 ResourceClaimTemplate spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu}}]}}}
      flowcontrol.apiserver.k8s.io/v1 FlowSchema spec: {priorityLevelConfiguration: {name: global-default},
        rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]}]}
      admissionregistration.k8s.io/v1 MutatingWebhookConfiguration $WEBHOOKS
      admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration $WEBHOOKS
      admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy spec: {validations: [{expression: "true"}],
        matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [things]}]}}
      """
          .replace(
              "$WORKLOAD",
              "selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {$POD}}")
          .replace("$POD", POD)
          .replace("$WEBHOOKS", WEBHOOKS)
          .replace("\n  ", " ");

  private Samples() {}
}
