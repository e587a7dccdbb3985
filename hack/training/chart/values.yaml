name: web
keys: false
part: {enabled: true}
global: {ratio: 0.5}
ports: [{name: http, port: 80}]
text: |
  {{ .Chart.Name }}
# Block lists, comments and dates have classes of their own in the parser.
items:
  - a
  - since: 2030-05-06
