apiKey: ""
settings:
  shards: 1
  language: none
  refresh: 30s
