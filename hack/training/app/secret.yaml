apiVersion: v1
kind: Secret
metadata: {name: web}
stringData: {password: example}
