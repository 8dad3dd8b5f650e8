apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - daemon.yaml
  - models.yaml
  - scraping.yaml # needs the Prometheus Operator
  - autoscaling.yaml # needs KEDA

images:
  - name: tweetcat
    newName: registry.example.org/tweetcat
    newTag: 0.2.0

# Any option of `tweetcatd run` can go here. A change rolls the pods.
configMapGenerator:
  - name: tweetcat
    literals:
      - TWEETCAT_BOOTSTRAP_SERVERS=kafka.kafka.svc:9092
      - TWEETCAT_INPUT_TOPIC=tweets.raw
      - TWEETCAT_GROUP=tweetcat
      - TWEETCAT_MODELS=/models

# The autoscaler watches the cluster, topic and group that the daemon is given.
replacements:
  - source: {kind: ConfigMap, name: tweetcat, fieldPath: data.TWEETCAT_BOOTSTRAP_SERVERS}
    targets: [{select: {kind: ScaledObject}, fieldPaths: [spec.triggers.0.metadata.bootstrapServers]}]
  - source: {kind: ConfigMap, name: tweetcat, fieldPath: data.TWEETCAT_INPUT_TOPIC}
    targets: [{select: {kind: ScaledObject}, fieldPaths: [spec.triggers.0.metadata.topic]}]
  - source: {kind: ConfigMap, name: tweetcat, fieldPath: data.TWEETCAT_GROUP}
    targets: [{select: {kind: ScaledObject}, fieldPaths: [spec.triggers.0.metadata.consumerGroup]}]
