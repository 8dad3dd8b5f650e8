apiVersion: 1
providers:
  - {name: tweetcat, type: file, options: {path: /etc/grafana/dashboards}}
