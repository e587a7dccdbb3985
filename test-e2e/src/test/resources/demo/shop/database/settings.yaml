apiVersion: v1
kind: ConfigMap
metadata:
  name: database
data:
  maxConnections: "100"
