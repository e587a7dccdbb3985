# No request is sent with it.
apiVersion: v1
kind: Config
current-context: training
contexts: [{name: training, context: {cluster: training, user: training}}]
clusters: [{name: training, cluster: {server: "https://cluster.invalid"}}]
users: [{name: training, user: {token: none}}]
