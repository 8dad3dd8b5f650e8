apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tweetcat
spec:
  # Makes job="tweetcat", which the rules expect.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: tweetcat}
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
