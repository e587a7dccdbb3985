apiVersion: v1
kind: ConfigMap
metadata:
  name: reports
data:
  schedule: "0 3 * * *"
