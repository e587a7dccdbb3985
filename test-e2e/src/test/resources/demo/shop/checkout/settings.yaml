apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
data:
  currency: EUR
